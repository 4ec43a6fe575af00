# Replicas keep no state. They are a StatefulSet for its fixed names, which the proxy hashes rooms to.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: simtrans
spec:
  serviceName: simtrans-replicas
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: simtrans }
  template:
    metadata:
      labels: { app: simtrans }
    spec:
      # A service named simtrans would otherwise set SIMTRANS_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # SIMTRANS_DRAIN_SECONDS, and time for the last words.
      terminationGracePeriodSeconds: 40
      securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000 }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: simtrans }
      containers:
        - name: simtrans
          image: simtrans
          env:
            - name: SIMTRANS_TOKEN
              valueFrom:
                secretKeyRef: { name: simtrans, key: token }
            - { name: SIMTRANS_DRAIN_SECONDS, value: "20" }
            # Set this from benchmarks/serving/capacity.py on your machines.
            - { name: SIMTRANS_MAX_SESSIONS, value: "12" }
            # torch would start a thread for each of the machine's cores.
            - { name: OMP_NUM_THREADS, value: "2" }
            # Links then use https if the proxy was reached by it.
            - { name: FORWARDED_ALLOW_IPS, value: "*" }
          ports:
            - { name: web, containerPort: 8080 }
            - { name: grpc, containerPort: 50051 }
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { memory: 6Gi }
          # The first start downloads the model.
          startupProbe:
            httpGet: { path: /healthz, port: web }
            periodSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /healthz, port: web }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: web }
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: cache, mountPath: /home/simtrans/.cache }
      volumes:
        - { name: cache, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: simtrans-replicas
spec:
  clusterIP: None
  # The proxy checks health itself.
  publishNotReadyAddresses: true
  selector: { app: simtrans }
  ports:
    - { name: web, port: 8080 }
    - { name: grpc, port: 50051 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: simtrans
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: simtrans }
