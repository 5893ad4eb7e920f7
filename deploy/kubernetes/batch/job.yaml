# Renders /data/views.json of /data/scene.glb into /data/frames. Each pod is a thin client for one
# run of neighbouring views, and the replicas do the work.
# Needs the claim `splatlight-data`, which many pods can write to.
apiVersion: batch/v1
kind: Job
metadata:
  name: splatlight-batch
spec:
  completionMode: Indexed
  # Keep the number after the slash in --shard equal to this.
  completions: 24
  parallelism: 24
  backoffLimitPerIndex: 3
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: client
          image: splatlight
          command: [splatlight, render, /data/scene.glb]
          args:
            - --views=/data/views.json
            - --shard=$(JOB_COMPLETION_INDEX)/24
            - --output=/data/frames/%04d.png
          env:
            - {name: SPLATLIGHT_SERVER, value: "splatlight:50051"}
            - {name: SPLATLIGHT_TLS_CA, value: /credentials/tls.crt}
            - {name: SPLATLIGHT_TOKEN_FILE, value: /credentials/token}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: credentials, mountPath: /credentials, readOnly: true}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: splatlight-data}
        - name: credentials
          secret:
            secretName: splatlight
            items: [{key: tls.crt, path: tls.crt}, {key: token, path: token}]
