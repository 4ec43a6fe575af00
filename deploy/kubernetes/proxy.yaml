apiVersion: apps/v1
kind: Deployment
metadata:
  name: simtrans-proxy
spec:
  # One, since it holds the table of rooms. Clients resume across its restart.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: simtrans-proxy }
  template:
    metadata:
      labels: { app: simtrans-proxy }
    spec:
      automountServiceAccountToken: false
      # HAProxy would wait for the sessions to end, and take no new ones meanwhile.
      terminationGracePeriodSeconds: 2
      securityContext: { runAsNonRoot: true, runAsUser: 99 }
      containers:
        - name: haproxy
          image: haproxy:3.2
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            - { name: REPLICA_DOMAIN, value: "simtrans-replicas.$(NAMESPACE).svc.cluster.local" }
          ports:
            - { name: web, containerPort: 8080 }
            - { name: grpc, containerPort: 50051 }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
          readinessProbe:
            tcpSocket: { port: web }
            periodSeconds: 2
          volumeMounts:
            - { name: config, mountPath: /usr/local/etc/haproxy }
      volumes:
        - name: config
          configMap: { name: simtrans-proxy }
---
apiVersion: v1
kind: Service
metadata:
  name: simtrans
spec:
  selector: { app: simtrans-proxy }
  ports:
    - { name: web, port: 8080 }
    - { name: grpc, port: 50051 }
