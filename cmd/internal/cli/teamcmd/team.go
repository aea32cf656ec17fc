// Package teamcmd is the commands on users, members, tokens and the audit log.
package teamcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/cli/app"
	"github.com/sinaris/sinaris/cmd/internal/cli/render"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/handlers/ops"
	"github.com/sinaris/sinaris/handlers/wire"
)

// User returns `sinaris user`.
func User(a *app.App) *cobra.Command {
	return app.Group("user", "Manage the Hub's users; only a Hub admin may", "sinaris user create --email ada@example.com\nsinaris user list",
		userCreate(a), userInvite(a), userList(a), userSet(a))
}

func userCreate(a *app.App) *cobra.Command {
	var request team.UserRequest
	cmd := app.Command("create", "Add a person, or a service account for CI",
		"sinaris user create --email ada@example.com --name Ada\nsinaris user create --service --name ci")
	cmd.Flags().StringVar(&request.Email, "email", "", "their address; a service account needs none")
	cmd.Flags().StringVar(&request.Name, "name", "", "what the record calls them (default: the address up to its @)")
	cmd.Flags().BoolVar(&request.Admin, "admin", false, "let them manage the Hub's users")
	cmd.Flags().BoolVar(&request.Service, "service", false, "make an account that has only agent tokens, and never signs in")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (team.UserResult, error) {
		return ops.UserCreate.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, result team.UserResult) {
		p.Line("Created the %s %s.", result.User.Kind(), p.In(terminal.Strong, result.User.Handle()))
		render.Next(p, "sinaris member add --email "+result.User.Handle()+" --role member")
		if !result.User.Service {
			render.Next(p, "sinaris user invite "+result.User.Handle())
		}
	})
}

func userInvite(a *app.App) *cobra.Command {
	cmd := app.Command("invite USER", `Print a link at which a user sets, or resets, their password

It works once, within a week, and voids their earlier ones.`,
		"sinaris user invite ada@example.com")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (wire.Invitation, error) {
		return ops.UserInvite.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, invitation wire.Invitation) {
		p.Line("%s", invitation.URL)
	})
}

func userList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List the Hub's users", "sinaris user list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[team.User], error) {
		return ops.UserList.Call(ctx, a.Hub, page)
	}, render.List("There are no more users.", []string{"NAME", "KIND", "EMAIL"}, func(_ *terminal.Printer, user team.User) terminal.Row {
		return terminal.Row{user.Name, user.Kind(), render.OrDash(user.Email)}
	}))
}

func userSet(a *app.App) *cobra.Command {
	var change team.UserChange
	cmd := app.Command("set USER", "Disable a user, or make one a Hub admin", "sinaris user set ada@example.com --admin\nsinaris user set ci --disabled=false")
	app.OptionalSwitch(cmd, &change.Admin, "admin", "whether they manage the Hub's users")
	app.OptionalSwitch(cmd, &change.Disabled, "disabled", "whether all their tokens and browsers stop working, which frees their claims")
	a.TakesStdin(cmd, &change)
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (team.UserResult, error) {
		if change == (team.UserChange{}) {
			return team.UserResult{}, app.Usage(cmd, "--admin or --disabled is missing")
		}
		return ops.UserSet.Call(ctx, a.Hub, args[0], change)
	}, func(p *terminal.Printer, result team.UserResult) {
		p.Line("%s is now: %s", p.In(terminal.Strong, result.User.Handle()), result.User.Kind())
	})
}

// Member returns `sinaris member`.
func Member(a *app.App) *cobra.Command {
	return app.Group("member", "See and change who is in this workspace", "sinaris member add --email ada@example.com --role maintainer\nsinaris member list",
		memberAdd(a), memberList(a), memberRemove(a))
}

func memberAdd(a *app.App) *cobra.Command {
	var request team.MemberRequest
	cmd := app.Command("add", "Let a user in, or give a member another role\n\nOnly an admin of the workspace may.",
		"sinaris member add --email ada@example.com --role maintainer")
	cmd.Flags().StringVar(&request.Email, "email", "", "their address, or their name")
	app.ChoiceFlag(cmd, cmd.Flags(), &request.Role, "role", "", "what they may do (default: member)", domain.Roles()...)
	app.Requires(cmd, "email")
	a.TakesStdin(cmd, &request)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (team.MemberResult, error) {
		return ops.MemberAdd.Call(ctx, a.Hub, request)
	}, func(p *terminal.Printer, result team.MemberResult) {
		p.Line("%s has the role %s.", p.In(terminal.Strong, result.Member.User.Handle()), result.Member.Role)
	})
}

func memberList(a *app.App) *cobra.Command {
	var page domain.Page
	cmd := app.Command("list", "List this workspace's members", "sinaris member list")
	app.PageFlags(cmd, &page)
	return app.Runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[team.Member], error) {
		return ops.MemberList.Call(ctx, a.Hub, page)
	}, render.List("There are no more members.", []string{"NAME", "ROLE", "KIND", "EMAIL"}, func(_ *terminal.Printer, member team.Member) terminal.Row {
		return terminal.Row{member.User.Name, member.Role, member.User.Kind(), render.OrDash(member.User.Email)}
	}))
}

func memberRemove(a *app.App) *cobra.Command {
	cmd := app.Command("remove USER", "Shut a member out at once, and free the tasks that their sessions hold", "sinaris member remove ada@example.com")
	return app.Runs(a, cmd, func(ctx context.Context, args []string) (team.MemberResult, error) {
		return ops.MemberRemove.Call(ctx, a.Hub, args[0])
	}, func(p *terminal.Printer, result team.MemberResult) {
		p.Line("Removed %s.", p.In(terminal.Strong, result.Member.User.Handle()))
	})
}
