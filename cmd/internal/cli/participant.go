package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
)

func (a *app) participantCommand() *cobra.Command {
	take := command("take ROLE", "Act as a role, whose mail outlives sessions\n\nOne session at a time does.", "sinaris participant take reviewer")
	drop := command("drop ROLE", "Stop acting as a role", "sinaris participant drop reviewer")
	retire := command("retire NAME", "Take an address out of use; its entries and mail stay", "sinaris participant retire ci")
	register := command("register NAME", "Register a role, or with a key a service\n\nPeople and sessions are participants already.",
		"sinaris participant register reviewer\nsinaris participant register ci --key actions:main")
	key := register.Flags().String("key", "", "the `UNIT:REST` that a service's id is derived from")

	return group("participant", "See who takes part in channels; register roles and services", "sinaris participant list", a.participantList(),
		a.onParticipant(register, func(name string) client.Request {
			return client.Post("/participants", channel.RegisterRequest{Name: name, Key: *key})
		}),
		a.onParticipant(take, func(name string) client.Request { return client.Post("/roles", agent.RoleRequest{Name: name}) }),
		a.onParticipant(drop, func(name string) client.Request {
			return client.Post("/roles", agent.RoleRequest{Name: name, Drop: true})
		}),
		a.onParticipant(retire, func(name string) client.Request {
			return client.Request{Method: http.MethodDelete, Path: "/participants" + client.Segment(name)}
		}))
}

func (a *app) onParticipant(cmd *cobra.Command, request func(name string) client.Request) *cobra.Command {
	return runs(a, cmd, func(ctx context.Context, args []string) (channel.ParticipantResult, error) {
		return call[channel.ParticipantResult](ctx, a, request(args[0]))
	}, func(p *terminal.Printer, result channel.ParticipantResult) {
		p.Table(nil, []terminal.Row{participantRow(p, result.Participant)})
	})
}

func (a *app) participantList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List people, sessions, roles and services", "sinaris participant list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[channel.Registration], error) {
		return call[domain.List[channel.Registration]](ctx, a, client.Get("/participants", page))
	}, showList("There are no participants.", []string{"ADDRESS", "KIND", "ID"}, participantRow))
}

func participantRow(_ *terminal.Printer, r channel.Registration) terminal.Row {
	kind := r.Kind
	switch {
	case r.Retired:
		kind = "retired"
	case r.HeldBy != nil:
		kind = "role, held"
	case r.IsRole:
		kind = "role, free"
	}
	return terminal.Row{"@" + r.Name, kind, r.ID}
}
