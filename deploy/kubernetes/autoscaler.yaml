# Needs an adapter, such as prometheus-adapter, that offers simtrans_sessions as a pod metric.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: simtrans
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: simtrans }
  minReplicas: 2
  # As many as haproxy.cfg lists.
  maxReplicas: 8
  metrics:
    - type: Pods
      pods:
        metric: { name: simtrans_sessions }
        # Half of SIMTRANS_MAX_SESSIONS leaves room for the sessions of a lost replica.
        target: { type: AverageValue, averageValue: "6" }
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - { type: Pods, value: 1, periodSeconds: 300 }
