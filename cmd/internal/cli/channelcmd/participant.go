package channelcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
	"github.com/sinaris/sinaris/handlers/ops"
)

// Participant returns `sinaris participant`.
func Participant(a *app.App) *cobra.Command {
	take := app.Command("take ROLE", "Act as a role, whose mail outlives sessions\n\nOne session at a time does.", "sinaris participant take reviewer")
	drop := app.Command("drop ROLE", "Stop acting as a role", "sinaris participant drop reviewer")
	retire := app.Command("retire NAME", "Take an address out of use; its entries and mail stay", "sinaris participant retire ci")
	register := app.Command("register NAME", "Register a role, or with a key a service\n\nPeople and sessions are participants already.",
		"sinaris participant register reviewer\nsinaris participant register ci --key actions:main")
	key := register.Flags().String("key", "", "the `UNIT:REST` that a service's id is derived from")

	return app.Group("participant", "See who takes part in channels; register roles and services", "sinaris participant list", participantList(a),
		onParticipant(a, register, func(ctx context.Context, name string) (channel.ParticipantResult, error) {
			return ops.ParticipantRegister.Call(ctx, a.Hub, channel.RegisterRequest{Name: name, Key: *key})
		}),
		onParticipant(a, take, func(ctx context.Context, name string) (channel.ParticipantResult, error) {
			return ops.ParticipantTake.Call(ctx, a.Hub, agent.RoleRequest{Name: name})
		}),
		onParticipant(a, drop, func(ctx context.Context, name string) (channel.ParticipantResult, error) {
			return ops.ParticipantTake.Call(ctx, a.Hub, agent.RoleRequest{Name: name, Drop: true})
		}),
		onParticipant(a, retire, func(ctx context.Context, name string) (channel.ParticipantResult, error) {
			return ops.ParticipantRetire.Call(ctx, a.Hub, name)
		}))
}

func onParticipant(a *app.App, cmd *cobra.Command, do func(ctx context.Context, name string) (channel.ParticipantResult, error)) *cobra.Command {
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (channel.ParticipantResult, error) {
		return do(ctx, args[0])
	}, func(p *terminal.Printer, result channel.ParticipantResult) {
		p.Table(nil, []terminal.Row{participantRow(p, result.Participant)})
	})
}

func participantList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List people, sessions, roles and services", "sinaris participant list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[channel.Registration], error) {
		return ops.ParticipantList.Call(ctx, a.Hub, page)
	}, render.List("There are no participants.", []string{"ADDRESS", "KIND", "ID"}, participantRow))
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
