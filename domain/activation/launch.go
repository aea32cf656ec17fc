package activation

import (
	"context"

	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/dispatch"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/lifecycle"
)

// LaunchRequest asks for a new session, for one task.
type LaunchRequest struct {
	Host    agent.Host `json:"host" enum:"claude,codex,cursor,copilot,gemini,opencode"`
	Task    string     `json:"task"`
	Alias   string     `json:"alias,omitempty" doc:"The host's name by default. A number is added to one that is taken."`
	Message string     `json:"message,omitempty" doc:"What to tell it."`
	Machine string     `json:"machine,omitempty" doc:"By default that of your runner which finds the host and was heard from last."`
	Folder  string     `json:"folder,omitempty" doc:"The checkout there to make its worktree in."`
}

// Launched is a new session, its task, and the event that will start it.
type Launched struct {
	Session agent.Session `json:"session"`
	Task    task.Task     `json:"task"`
	Sent
}

// Launch makes a session on one of the actor's own machines, and assigns it a task. That machine's runner starts it, in the task's worktree.
func (s *Service) Launch(ctx context.Context, actor domain.Actor, request LaunchRequest) (Launched, error) {
	if err := actor.Require(domain.Steer); err != nil {
		return Launched{}, err
	}
	if err := domain.RequireText("task", request.Task, domain.MaxLineLength); err != nil {
		return Launched{}, err
	}
	if err := domain.CheckText("message", request.Message, domain.MaxTextLength); err != nil {
		return Launched{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (launched Launched, err error) {
		register := agent.RegisterRequest{Alias: request.Alias, Host: request.Host, Machine: request.Machine, Folder: request.Folder}
		if register.Machine == "" {
			if register.Machine, err = machineFor(ctx, tx, request.Host); err != nil {
				return launched, err
			}
		}
		session, err := agent.CreateForLaunch(ctx, tx, register)
		if err != nil {
			return launched, err
		}
		event := dispatch.Draft{Payload: request.Message, Facts: dispatch.Facts{Launched: true}}
		given, err := lifecycle.Give(ctx, tx, request.Task, dispatch.Target{ID: session.ID, Alias: session.Alias}, event)
		if err != nil {
			return launched, err
		}
		launched = Launched{Session: agent.Describe(tx, session, new(int64(given.Task.ID))), Task: given.Task}
		launched.Sent, err = sent(ctx, tx, session, *given.Dispatch)
		return launched, err
	})
}

// Launcher is a host that one of the actor's runners could start now.
type Launcher struct {
	Host    agent.Host
	Machine string
	Name    string
}

func launchers(ctx context.Context, tx *store.Tx) (found []Launcher, err error) {
	runners, err := tx.RunnerList(ctx, tx.Actor.Workspace.ID)
	for _, runner := range runners {
		if runner.UserID != tx.Actor.UserID || !isPresent(&runner, tx.Now) {
			continue
		}
		for _, host := range runner.Hosts {
			found = append(found, Launcher{agent.Host(host), runner.Machine, runner.Name})
		}
	}
	return found, err
}

func machineFor(ctx context.Context, tx *store.Tx, host agent.Host) (string, error) {
	found, err := launchers(ctx, tx)
	if err != nil {
		return "", err
	}
	if launcher := first(found, func(l Launcher) bool { return l.Host == host }); launcher != nil {
		return launcher.Machine, nil
	}
	return "", domain.Errorf(domain.NotReady, "no runner of yours that finds %.100s is connected", host).
		Next("run `sinaris init` and `sinaris runner` where it is installed")
}
