package hub

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/sinaris/sinaris/cmd/internal/version"
)

const (
	tracesPath   = "/v1/traces"
	flushTimeout = 3 * time.Second
)

// exportTraces sends spans to a collector until flush is called. With no collector, the provider is nil.
func exportTraces(ctx context.Context, collector string, log *slog.Logger) (_ trace.TracerProvider, flush func(), err error) {
	if collector == "" {
		return nil, func() {}, nil
	}
	endpoint := strings.TrimSuffix(strings.TrimRight(collector, "/"), tracesPath) + tracesPath
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(endpoint))
	if err != nil {
		return nil, nil, err
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("could not export traces", "cause", err) }))
	service := resource.NewSchemaless(attribute.String("service.name", "sinaris"), attribute.String("service.version", version.Public))
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	return provider, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		_ = provider.Shutdown(ctx) // The error handler has logged what was lost.
	}, nil
}
