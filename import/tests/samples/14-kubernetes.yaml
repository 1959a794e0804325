apiVersion: v1
kind: ConfigMap
metadata:
  name: loom
data:
  group: loom-orders
  application.yml: |
    spring:
      kafka:
        consumer:
          group-id: ${LOOM_GROUP}
          max-poll-records: 500
          properties:
            group.instance.id: ${POD_NAME}
        listener:
          concurrency: 2
---
apiVersion: v1
kind: ConfigMap
metadata: { name: loom-tuning }
data:
  SPRING_KAFKA_CONSUMER_MAXPOLLRECORDS: "75"
---
apiVersion: v1
kind: Secret
metadata:
  name: loom
stringData:
  KAFKA_GROUP_ID: never-read
  KAFKA_SASL_PASSWORD: FAKE-PASSWORD
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: loom
spec:
  replicas: 5
  template:
    spec:
      containers:
      - name: loom
        envFrom:
        - configMapRef:
            name: loom-tuning
        env:
        - name: LOOM_GROUP
          valueFrom:
            configMapKeyRef: { name: loom, key: group }
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: SPRING_KAFKA_CONSUMER_PROPERTIES_MAX_POLL_INTERVAL_MS
          value: "90000"
