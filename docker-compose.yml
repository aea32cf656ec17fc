# A Hub and its Postgres, and with --profile tls a proxy that gets a certificate. docs/hosting.md has the steps.
x-kept: &kept
  restart: unless-stopped
  logging:
    driver: local # It rotates.

services:
  hub:
    <<: *kept
    build: .
    env_file:
      - path: .env # Any SINARIS_ setting can go here.
        required: false
    environment:
      SINARIS_DATABASE_URL: postgres://sinaris@postgres/sinaris?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      SINARIS_PUBLIC_URL: ${SINARIS_PUBLIC_URL:-http://localhost:7411}
      # Only this host and these containers reach the Hub's port, and both do so from the network below.
      SINARIS_TRUSTED_PROXIES: ${SINARIS_TRUSTED_PROXIES:-${SUBNET:-172.28.74.0/24}}
      SINARIS_LOG_FORMAT: ${SINARIS_LOG_FORMAT:-json}
    ports:
      - 127.0.0.1:7411:7411
    volumes:
      - hub:/data
      - /tmp # Exports pass through it.
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 20s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    <<: *kept
    image: postgres:17
    environment:
      POSTGRES_USER: sinaris
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sinaris]
      interval: 2s
      retries: 30

  proxy:
    <<: *kept
    profiles: [tls]
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${SINARIS_PUBLIC_URL:-localhost}", --to, "hub:7411"]
    ports: ["80:80", "443:443"]
    volumes:
      - proxy:/data

networks:
  default:
    ipam:
      config:
        - subnet: ${SUBNET:-172.28.74.0/24}

volumes:
  hub:
  postgres:
  proxy:
