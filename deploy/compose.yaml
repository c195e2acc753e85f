# Web and workers as separate services over PostgreSQL. docs/deployment.md says how to run it.
name: duduclaw

x-duduclaw: &duduclaw
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DUDUCLAW_DATABASE_URL: postgres://duduclaw:${POSTGRES_PASSWORD:?Choose one of letters and digits}@database/duduclaw
    DUDUCLAW_ADMIN_PASSWORD: ${DUDUCLAW_ADMIN_PASSWORD:?Choose the first admin's password}
    DUDUCLAW_PUBLIC_URL: ${DUDUCLAW_PUBLIC_URL:-http://127.0.0.1:8000}
    DUDUCLAW_LANGUAGE: ${DUDUCLAW_LANGUAGE:-en}
    DUDUCLAW_TIME_ZONE: ${DUDUCLAW_TIME_ZONE:-UTC}
  volumes:
    - home:/var/lib/duduclaw
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *duduclaw
    command: [serve, --role, web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  workers:
    <<: *duduclaw
    command: [serve, --role, workers]

  database:
    image: postgres:15
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    environment:
      POSTGRES_USER: duduclaw
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, duduclaw]
      interval: 5s

volumes:
  home:
  database:
