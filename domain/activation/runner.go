package activation

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/store"
)

// Anyone stands for every member, among a runner's wakers.
const Anyone = "*"

// beginPatience is how long a wake may be missing from what its runner says that it is running.
const beginPatience = time.Minute

// Runner is what a runner says of itself. It comes from that machine's own settings.
type Runner struct {
	Machine string       `json:"machine" doc:"The id that hooks on its machine report."`
	Name    string       `json:"name" doc:"What people call that machine."`
	Hosts   []agent.Host `json:"hosts" doc:"Those whose programs it finds."`
	Wakers  []string     `json:"wakers,omitempty" doc:"The emails of the users, beside its own, who may wake its sessions; * for every member."`
	Problem string       `json:"problem,omitempty" doc:"Why its settings cannot be used, if they cannot."`
}

func (r Runner) check() error {
	problems := []error{
		domain.RequireText("machine", r.Machine, domain.MaxNameLength), domain.CheckText("name", r.Name, domain.MaxTitleLength),
		domain.CheckCount("wakers", len(r.Wakers), domain.MaxListLength), domain.CheckText("problem", r.Problem, domain.MaxLineLength),
	}
	for _, waker := range r.Wakers {
		problems = append(problems, domain.CheckText("waker", waker, domain.MaxTitleLength))
	}
	return domain.FirstProblem(problems...)
}

func (r Runner) save(ctx context.Context, tx *store.Tx) error {
	known := filter(agent.Hosts(), func(host agent.Host) bool { return slices.Contains(r.Hosts, host) })
	return tx.RunnerSave(ctx, query.RunnerSaveParams{
		WorkspaceID: tx.Actor.Workspace.ID, UserID: tx.Actor.UserID, Machine: r.Machine, Name: cmp.Or(domain.OneLine(r.Name), "its machine"), Now: tx.Now,
		Hosts:    domain.Map(known, func(host agent.Host) string { return string(host) }),
		ByAnyone: slices.Contains(r.Wakers, Anyone), Wakers: domain.Map(r.Wakers, strings.ToLower), Problem: r.Problem,
	})
}

// leave records that a runner has hung up, and has any other of its machine look again.
func (r Runner) leave(ctx context.Context, tx *store.Tx) error {
	ctx = context.WithoutCancel(ctx)
	if err := tx.RunnerLeave(ctx, tx.Actor.Workspace.ID, tx.Actor.UserID, r.Machine); err != nil {
		return err
	}
	return tx.FeedNudge(ctx, tx.Actor.Workspace.ID)
}

// checkIn is a runner's heartbeat. It renews the leases of what it is running, and ends the wakes that it has lost track of.
func (s *Service) checkIn(ctx context.Context, actor domain.Actor, request OrdersRequest) error {
	tx := s.store.Direct(actor)
	if err := request.Runner.save(ctx, tx); err != nil {
		return err
	}
	wakes, err := tx.WakeListOnMachine(ctx, actor.Workspace.ID, actor.UserID, request.Runner.Machine)
	if err != nil || len(wakes) == 0 {
		return err
	}
	err = agent.RenewWoken(ctx, tx, request.Running)
	for _, wake := range wakes {
		if err == nil && !slices.Contains(request.Running, wake.ID) && tx.Now.Sub(wake.StartedAt) > beginPatience {
			err = s.abandon(ctx, actor, wake.ID)
		}
	}
	return err
}

func (s *Service) abandon(ctx context.Context, actor domain.Actor, id uuid.UUID) error {
	_, err := store.Write(ctx, s.store, actor, func(tx *store.Tx) (query.Wake, error) {
		wake, session, err := lockWake(ctx, tx, id)
		if err != nil || wake.EndedAt != nil {
			return wake, err
		}
		return end(ctx, tx, wake, session, Report{Outcome: Interrupted, Reason: "its runner has no record of it"})
	})
	return err
}

// toStop returns the wakes that a person has stopped, even if the Hub has since given up on hearing of them.
func (r OrdersRequest) toStop(ctx context.Context, tx *store.Tx) (ids []uuid.UUID, err error) {
	wakes, err := tx.WakeListOnMachine(ctx, tx.Actor.Workspace.ID, tx.Actor.UserID, r.Runner.Machine)
	if err != nil {
		return nil, err
	}
	for _, id := range r.Running {
		wake, err := tx.WakeGet(ctx, tx.Actor.Workspace.ID, id)
		if err != nil && !db.IsMissing(err) {
			return nil, err
		}
		wakes = append(wakes, wake)
	}
	for _, wake := range wakes {
		if wake.StoppedBy != "" && !slices.Contains(ids, wake.ID) {
			ids = append(ids, wake.ID)
		}
	}
	return ids, nil
}
