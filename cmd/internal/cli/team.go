package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/client"
	"github.com/sinaris/sinaris/cmd/internal/terminal"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/handlers/wire"
)

func (a *app) userCommand() *cobra.Command {
	return group("user", "Manage the Hub's users; only a Hub admin may", "sinaris user create --email ada@example.com\nsinaris user list",
		a.userCreate(), a.userInvite(), a.userList(), a.userSet())
}

func (a *app) userCreate() *cobra.Command {
	var request team.UserRequest
	cmd := command("create", "Add a person, or a service account for CI",
		"sinaris user create --email ada@example.com --name Ada\nsinaris user create --service --name ci")
	cmd.Flags().StringVar(&request.Email, "email", "", "their address; a service account needs none")
	cmd.Flags().StringVar(&request.Name, "name", "", "what the record calls them (default: the address up to its @)")
	cmd.Flags().BoolVar(&request.Admin, "admin", false, "let them manage the Hub's users")
	cmd.Flags().BoolVar(&request.Service, "service", false, "make an account that has only agent tokens, and never signs in")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (team.UserResult, error) {
		return callHub[team.UserResult](ctx, a, client.Post("/api/users", request))
	}, func(p *terminal.Printer, result team.UserResult) {
		p.Line("Created the %s %s.", result.User.Kind(), p.In(terminal.Strong, result.User.Handle()))
		showNext(p, "sinaris member add --email "+result.User.Handle()+" --role member")
		if !result.User.Service {
			showNext(p, "sinaris user invite "+result.User.Handle())
		}
	})
}

func (a *app) userInvite() *cobra.Command {
	cmd := command("invite USER", "Print a link at which a user sets, or resets, their password\n\nIt works once, within a week, and voids their earlier ones.",
		"sinaris user invite ada@example.com")
	return runs(a, cmd, func(ctx context.Context, args []string) (wire.Invitation, error) {
		return callHub[wire.Invitation](ctx, a, client.Post(under("/api/users")(args)+"/invitation", nil))
	}, func(p *terminal.Printer, invitation wire.Invitation) {
		p.Line("%s", invitation.URL)
	})
}

func (a *app) userList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List the Hub's users", "sinaris user list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[team.User], error) {
		return callHub[domain.List[team.User]](ctx, a, client.Get("/api/users", page))
	}, showList("There are no more users.", []string{"NAME", "KIND", "EMAIL"}, func(_ *terminal.Printer, user team.User) terminal.Row {
		return terminal.Row{user.Name, user.Kind(), orDash(user.Email)}
	}))
}

func (a *app) userSet() *cobra.Command {
	var change team.UserChange
	cmd := command("set USER", "Disable a user, or make one a Hub admin", "sinaris user set ada@example.com --admin\nsinaris user set ci --disabled=false")
	optionalSwitch(cmd, &change.Admin, "admin", "whether they manage the Hub's users")
	optionalSwitch(cmd, &change.Disabled, "disabled", "whether all their tokens and browsers stop working, which frees their claims")
	a.takesStdin(cmd, &change)
	return runs(a, cmd, func(ctx context.Context, args []string) (team.UserResult, error) {
		if change == (team.UserChange{}) {
			return team.UserResult{}, usage(cmd, "--admin or --disabled is missing")
		}
		return callHub[team.UserResult](ctx, a, client.Request{Method: http.MethodPatch, Path: under("/api/users")(args), Body: change})
	}, func(p *terminal.Printer, result team.UserResult) {
		p.Line("%s is now: %s", p.In(terminal.Strong, result.User.Handle()), result.User.Kind())
	})
}

func (a *app) memberCommand() *cobra.Command {
	return group("member", "See and change who is in this workspace", "sinaris member add --email ada@example.com --role maintainer\nsinaris member list",
		a.memberAdd(), a.memberList(), a.memberRemove())
}

func (a *app) memberAdd() *cobra.Command {
	var request team.MemberRequest
	cmd := command("add", "Let a user in, or give a member another role\n\nOnly an admin of the workspace may.",
		"sinaris member add --email ada@example.com --role maintainer")
	cmd.Flags().StringVar(&request.Email, "email", "", "their address, or their name")
	choiceFlag(cmd, cmd.Flags(), &request.Role, "role", "", "what they may do (default: member)", domain.Roles()...)
	requires(cmd, "email")
	a.takesStdin(cmd, &request)
	return runs(a, cmd, func(ctx context.Context, _ []string) (team.MemberResult, error) {
		return call[team.MemberResult](ctx, a, client.Post("/members", request))
	}, func(p *terminal.Printer, result team.MemberResult) {
		p.Line("%s has the role %s.", p.In(terminal.Strong, result.Member.User.Handle()), result.Member.Role)
	})
}

func (a *app) memberList() *cobra.Command {
	var page domain.Page
	cmd := command("list", "List this workspace's members", "sinaris member list")
	pageFlags(cmd, &page)
	return runs(a, cmd, func(ctx context.Context, _ []string) (domain.List[team.Member], error) {
		return call[domain.List[team.Member]](ctx, a, client.Get("/members", page))
	}, showList("There are no more members.", []string{"NAME", "ROLE", "KIND", "EMAIL"}, func(_ *terminal.Printer, member team.Member) terminal.Row {
		return terminal.Row{member.User.Name, member.Role, member.User.Kind(), orDash(member.User.Email)}
	}))
}

func (a *app) memberRemove() *cobra.Command {
	cmd := command("remove USER", "Shut a member out at once, and free the tasks that their sessions hold", "sinaris member remove ada@example.com")
	return runs(a, cmd, func(ctx context.Context, args []string) (team.MemberResult, error) {
		return call[team.MemberResult](ctx, a, client.Request{Method: http.MethodDelete, Path: under("/members")(args)})
	}, func(p *terminal.Printer, result team.MemberResult) {
		p.Line("Removed %s.", p.In(terminal.Strong, result.Member.User.Handle()))
	})
}
