package cli

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/domain/agent"
)

const keeperName = "keep-lease"

// note records a conversation and the end of any that it replaces, and sees that a keeper watches over it.
func (a *app) note(conversation, replaced hosts.Conversation) error {
	if conversation.ID == "" || conversation.Process.PID == 0 {
		return nil
	}
	noted := hosts.ConversationsIn(a.home.Data)
	if replaced.ID != "" {
		replaced.State = agent.Offline
		if err := noted.Write(replaced); err != nil {
			return err
		}
	}
	file := noted.File(conversation)
	if err := noted.Write(conversation); err != nil || conversation.State == agent.Offline || hosts.HasKeeper(file) {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// With a session of its own and none of the hook's pipes, the host neither waits for it nor ends it with the hook.
	keeper := exec.Command(self, keeperName, file) //nolint:noctx // It must outlive this process.
	keeper.Dir, keeper.SysProcAttr = conversation.Folder, &syscall.SysProcAttr{Setsid: true}
	keeper.Env = append(os.Environ(), "SINARIS_WORKSPACE="+a.settings.Workspace, "SINARIS_SESSION="+a.settings.Session)
	if os.Getenv("SINARIS_HOME") != "" {
		keeper.Env = append(keeper.Env, "SINARIS_HOME="+a.home.Data)
	}
	return keeper.Start()
}

func (a *app) keeperCommand() *cobra.Command {
	cmd := command(keeperName+" FILE", "Renew a busy session's lease while its host lives; hooks start this", "")
	cmd.Hidden = true
	return a.acts(cmd, func(ctx context.Context, args []string) error {
		return hosts.Keep(ctx, args[0], func(ctx context.Context, request agent.HookRequest) (agent.HookResult, error) {
			a.shell.Host = request.Host
			return a.report(ctx, request)
		})
	})
}
