# A server with TLS and a token: docker compose -f deploy/compose.yaml up -d
name: splatlight

x-image: &image
  image: splatlight
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  credentials:
    <<: *image
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    entrypoint: [splatlight-credentials, /credentials, "${SPLATLIGHT_HOST:-localhost}"]
    volumes: ["credentials:/credentials"]

  server:
    <<: *image
    depends_on:
      credentials:
        condition: service_completed_successfully
    environment:
      SPLATLIGHTD_TLS_CERT: /credentials/tls.crt
      SPLATLIGHTD_TLS_KEY: /credentials/tls.key
      SPLATLIGHTD_TOKENS: /credentials/token
    volumes: ["credentials:/credentials:ro"]
    ports: ["50051:50051"]
    mem_limit: 8g
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  credentials:
