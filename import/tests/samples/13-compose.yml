x-consumer: &consumer
  KAFKA_MAX_POLL_RECORDS: 40
  KAFKA_SESSION_TIMEOUT_MS: "20000"
services:
  broker:
    image: apache/kafka
    environment:
      - KAFKA_LISTENERS=PLAINTEXT://:9092
      - KAFKA_GROUP_CONSUMER_SESSION_TIMEOUT_MS=50000
  database:
    image: postgres
    environment:
      POSTGRES_PASSWORD: FAKE-PASSWORD
  kiln-watch:
    build: .
    deploy:
      replicas: 4
    environment:
      <<: *consumer
      KAFKA_SESSION_TIMEOUT_MS: 30000
      KAFKA_GROUP_ID: ${KAFKA_GROUP_ID:-kiln-watch}
      KAFKA_AUTO_OFFSET_RESET: ${RESET-earliest}
