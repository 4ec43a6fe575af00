apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/replicas.yaml
  - kubernetes/autoscaler.yaml
  - kubernetes/proxy.yaml
configMapGenerator:
  - name: simtrans-proxy
    files: [haproxy.cfg]
images:
  # Name the image that you have built from the Dockerfile and pushed.
  - name: simtrans
    newName: registry.example/simtrans
    newTag: 0.1.0
# For one GPU in each replica:
# patches:
#   - path: kubernetes/gpu.yaml
