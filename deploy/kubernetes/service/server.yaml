apiVersion: apps/v1
kind: Deployment
metadata:
  name: splatlightd
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: splatlightd}
  template:
    metadata:
      labels: {app.kubernetes.io/name: splatlightd}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      # Pixels are the same only on one kind of CPU: give this label to nodes of one type.
      nodeSelector:
        splatlight/node: render
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 130
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: splatlightd
          image: splatlight
          env:
            # TLS ends at the proxy, and the network policy below admits only the proxy.
            - {name: SPLATLIGHTD_TRUSTED_NETWORK, value: "true"}
            - {name: SPLATLIGHTD_TOKENS, value: /credentials/token}
            - {name: SPLATLIGHTD_METRICS_LISTEN, value: "0.0.0.0:9090"}
            - {name: SPLATLIGHTD_GRACE_SECONDS, value: "120"}
            - name: SPLATLIGHTD_THREADS
              valueFrom:
                resourceFieldRef: {resource: limits.cpu}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            grpc: {port: 50051}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 50051}
            periodSeconds: 20
            timeoutSeconds: 10
          resources:
            requests: {cpu: "8", memory: 16Gi}
            limits: {cpu: "8", memory: 16Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: credentials, mountPath: /credentials, readOnly: true}
      volumes:
        - name: credentials
          secret:
            secretName: splatlight
            items: [{key: token, path: token}]
---
# Headless, so that its name resolves to every ready replica.
apiVersion: v1
kind: Service
metadata:
  name: splatlightd
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: splatlightd}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: splatlightd
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: splatlightd}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: splatlightd
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: splatlightd}
  minReplicas: 3
  maxReplicas: 64
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # A replica that goes takes its cache with it.
    scaleDown: {stabilizationWindowSeconds: 900}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: splatlightd
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: splatlightd}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: splatlight-proxy}
      ports: [{port: grpc}]
    - ports: [{port: metrics}]
