# Three replicas behind nginx, two workers and PostgreSQL, serving research and the example support agent.
# docs/deployment.md has the commands.
name: nova

x-nova: &nova
  build: ..
  init: true
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  environment:
    NOVA_DATABASE_URL: postgres://nova:${POSTGRES_PASSWORD:?Set it to letters and digits}@database/nova
    NOVA_TOKEN: ${NOVA_TOKEN:?Set it to the token that clients will send}
  # NOVA_MODEL, and the keys of models and search providers.
  env_file:
    - path: .env
      required: false
  volumes:
    - ../examples:/app/examples:ro
    - ./research:/research

services:
  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: nova
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, as the server that first sets the database up listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nova]
      interval: 2s
      retries: 30

  replica:
    <<: *nova
    command:
      - serve
      - research
      - examples/support-bot/bot.ts:support
      - --transport=http
      - --host=0.0.0.0
      - --public-url=${NOVA_PUBLIC_URL:-http://localhost:8730}
      - --root=/research
    stop_grace_period: 15s
    deploy:
      replicas: 3

  worker:
    <<: *nova
    command: [worker]
    stop_grace_period: 40s
    deploy:
      replicas: 2

  balancer:
    image: nginx:stable
    restart: unless-stopped
    depends_on: [replica]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    ports:
      - 127.0.0.1:8730:80

volumes:
  database:
