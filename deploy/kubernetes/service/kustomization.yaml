# Needs the secret `splatlight`, with the keys tls.crt, tls.key and token: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server.yaml
  - proxy.yaml
configMapGenerator:
  - name: splatlight-proxy
    files: [haproxy.cfg]
images:
  - name: splatlight
    newTag: 0.1.0
