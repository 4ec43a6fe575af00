# A patch that gives each replica one GPU.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: simtrans
spec:
  serviceName: simtrans-replicas
  selector:
    matchLabels: { app: simtrans }
  template:
    spec:
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: simtrans
          env:
            - { name: SIMTRANS_DEVICE, value: cuda }
          resources:
            limits: { nvidia.com/gpu: "1" }
