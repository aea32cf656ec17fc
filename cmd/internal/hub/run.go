package hub

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/services"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/webhook"
	"github.com/sinaris/sinaris/handlers"
	"github.com/sinaris/sinaris/migrations"
)

const (
	headerTimeout   = 10 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 15 * time.Second
	pruneInterval   = 10 * time.Minute
	foldInterval    = 5 * time.Second
)

// Options say how a Hub runs.
type Options struct {
	Home     config.Home
	Settings config.Settings
	Log      *slog.Logger
	// Ready is called once the Hub takes requests. newLink makes a one-time sign-in link for its owner.
	Ready func(presence Presence, newLink func() (string, error)) error
	// Beside, if set, runs from then on, for a local Hub only. Its context ends first, and the Hub serves it until it returns.
	Beside func(context.Context, Presence)
}

// Run serves until ctx ends, then finishes the requests in flight and stops its Postgres.
// If the home has a Hub already, it returns [ErrRunning].
func Run(ctx context.Context, options Options) (err error) {
	lock, err := claimHome(options.Home)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := removePresence(options.Home); err != nil {
		return err
	}

	listener, err := listen(ctx, options.Settings.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	public, err := config.ParseURL("public URL", cmp.Or(options.Settings.PublicURL, localURL(listener)))
	if err != nil {
		return err
	}

	operation, err := readOperation(options.Settings.Operator, !options.isLocal(listener))
	if err != nil {
		return err
	}
	var flush func()
	if operation.Traces, flush, err = exportTraces(ctx, options.Settings.OTLPURL, options.Log); err != nil {
		return err
	}
	defer flush()

	pool, closeDatabase, err := openDatabase(ctx, options, db.Traced(operation.Traces))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeDatabase()) }()
	if err := explainSchema(db.Migrate(ctx, pool, migrations.Files)); err != nil {
		return err
	}
	return serve(ctx, options, operation, listener, public, pool)
}

func serve(ctx context.Context, options Options, operation operation, listener net.Listener, public *url.URL, pool *pgxpool.Pool) error {
	services := services.New(store.New(pool, time.Now), options.Log)
	owner, err := provisionOwner(ctx, services.Access, options.Home)
	if err == nil && operation.IsHosted {
		err = inviteFirstAdmin(ctx, services.Access, owner, public, options.Log)
	}
	if err != nil {
		return err
	}
	handler, err := handlers.New(ctx, handlers.Config{
		Services: services, Pool: pool, URL: public, Version: version.Public, Log: options.Log, Hosting: operation.Hosting,
	})
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(options.Log.Handler(), slog.LevelWarn),
	}

	// Background work outlasts ctx, so that the last requests' events are still numbered.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	failed := make(chan error, 3)
	var running sync.WaitGroup
	defer running.Wait()
	defer stopBackground()
	running.Go(func() { failed <- services.Feed.Run(background, domain.Hub()) })
	running.Go(func() { failed <- server.Serve(listener) })
	webhooks := webhook.Options{Hub: public, Allowed: operation.webhookAllow, Log: options.Log}
	running.Go(func() { failed <- services.Webhooks.Run(background, domain.Hub(), webhooks) })
	running.Go(func() { repeat(background, pruneInterval, services.Prune, "could not prune expired rows", options.Log) })
	running.Go(func() {
		repeat(background, foldInterval, services.FoldTallies, "could not fold the tallies of tasks", options.Log)
	})

	presence := Presence{URL: localURL(listener), PID: os.Getpid(), Version: version.Public}
	if err = writePresence(options.Home, presence); err == nil {
		err = options.Ready(presence, func() (string, error) {
			path, err := services.Access.CreateLoginLink(ctx, owner)
			return public.JoinPath(path).String(), err
		})
	}
	if err == nil {
		stopBeside := options.startBeside(ctx, listener, presence)
		select {
		case <-ctx.Done():
		case err = <-failed:
		}
		stopBeside()
	}
	return errors.Join(err, removePresence(options.Home), shutDown(background, server, options.Log))
}

func (o Options) isLocal(listener net.Listener) bool {
	return o.Settings.PublicURL == "" && listener.Addr().(*net.TCPAddr).IP.IsLoopback()
}

func (o Options) startBeside(ctx context.Context, listener net.Listener, presence Presence) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	if o.isLocal(listener) && o.Beside != nil {
		running.Go(func() { o.Beside(ctx, presence) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func shutDown(ctx context.Context, server *http.Server, log *slog.Logger) error {
	log.InfoContext(ctx, "stopping")
	ctx, cancel := context.WithTimeout(ctx, shutdownTimeout)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		log.WarnContext(ctx, "cutting off requests that did not end in time")
	}
	return server.Close()
}

// repeat is for upkeep that does no harm when several Hubs each do it.
func repeat(ctx context.Context, interval time.Duration, do func(context.Context) error, whenFailed string, log *slog.Logger) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := do(ctx); err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, whenFailed, "cause", err)
		}
	}
}
