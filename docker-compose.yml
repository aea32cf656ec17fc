# A Hub and its Postgres. docs/hub.md has the steps.
services:
  hub:
    build: .
    restart: unless-stopped
    environment:
      SINARIS_DATABASE_URL: postgres://sinaris@postgres/sinaris?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      SINARIS_PUBLIC_URL: ${SINARIS_PUBLIC_URL:-http://localhost:7411}
    ports:
      - 127.0.0.1:7411:7411
    volumes:
      - hub:/data
    stop_grace_period: 20s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sinaris
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sinaris]
      interval: 2s
      retries: 30

volumes:
  hub:
  postgres:
