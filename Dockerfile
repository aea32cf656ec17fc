FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /sinaris ./cmd/sinaris && mkdir /data

# The image holds no Postgres: give it SINARIS_DATABASE_URL, as docker-compose.yml does.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /sinaris /usr/local/bin/sinaris
COPY --from=build --chown=nonroot:nonroot /data /data
ENV SINARIS_HOME=/data SINARIS_LISTEN=0.0.0.0:7411
EXPOSE 7411
HEALTHCHECK --interval=10s --start-period=30s CMD ["sinaris", "hub", "status"]
ENTRYPOINT ["sinaris"]
CMD ["hub", "--no-open"]
