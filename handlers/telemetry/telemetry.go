// Package telemetry tells an operator about requests: in metrics, in traces, and in the log at its debug level.
//
// A request goes by its route's pattern and never by its path, which can hold the secret of a link.
package telemetry

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/gorilla/websocket"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"
)

// Observer watches one Hub's requests.
type Observer struct {
	registry  *prometheus.Registry
	durations *prometheus.HistogramVec
	sockets   prometheus.Gauge
	tracer    trace.Tracer
	log       *slog.Logger
}

// New returns an observer. With no provider it makes no traces.
func New(pool *pgxpool.Pool, traces trace.TracerProvider, log *slog.Logger) *Observer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := promauto.With(registry)
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "sinaris_database_connections_in_use", Help: "Connections of the pool that are at work."},
		func() float64 { return float64(pool.Stat().AcquiredConns()) })
	metrics.NewCounterFunc(prometheus.CounterOpts{Name: "sinaris_database_wait_seconds_total", Help: "Time spent waiting for a connection."},
		func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() })
	if traces == nil {
		traces = noop.NewTracerProvider()
	}
	return &Observer{
		registry: registry, tracer: traces.Tracer("sinaris"), log: log,
		sockets: metrics.NewGauge(prometheus.GaugeOpts{Name: "sinaris_websockets", Help: "Websockets that are open."}),
		durations: metrics.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sinaris_http_request_duration_seconds", Help: "How long requests took.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
		}, []string{"route", "status"}),
	}
}

// ServeMetrics answers in Prometheus's format.
func (o *Observer) ServeMetrics(w http.ResponseWriter, r *http.Request) {
	promhttp.HandlerFor(o.registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}

// Observe is the middleware. A websocket is counted, and neither timed nor traced.
func (o *Observer) Observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if websocket.IsWebSocketUpgrade(r) {
			o.sockets.Inc()
			defer o.sockets.Dec()
			next.ServeHTTP(w, r)
			return
		}
		began, answer := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
		ctx, span := o.tracer.Start(ctx, "request", trace.WithSpanKind(trace.SpanKindServer))
		defer span.End()

		next.ServeHTTP(answer, r.WithContext(ctx))

		route, status, took := "unrouted", cmp.Or(answer.Status(), http.StatusOK), time.Since(began)
		pattern := chi.RouteContext(ctx).RoutePattern()
		if pattern != "" {
			route = r.Method + " " + pattern
		}
		o.durations.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
		o.log.DebugContext(ctx, "request", "route", route, "status", status, "took", took, "client", middleware.GetClientIP(ctx))
		span.SetName(route)
		span.SetAttributes(attribute.String("http.route", pattern), attribute.Int("http.response.status_code", status))
		if status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, "")
		}
	})
}
