package hook

import (
	"context"
	"os"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/domain/agent"
)

// KeeperCommand is the command that runs [Keep], in a process that outlives the hook.
const KeeperCommand = "keep-lease"

// Keep renews the lease of the conversation that a file notes, while it is busy and its host lives.
func Keep(ctx context.Context, env Env, file string) error {
	return hosts.Keep(ctx, file, func(ctx context.Context, request agent.HookRequest) (agent.HookResult, error) {
		return send(ctx, env, request)
	})
}

// note records a conversation and the end of any that it replaces, and sees that a keeper watches over it.
func note(env Env, conversation, replaced hosts.Conversation) error {
	if conversation.ID == "" || conversation.Process.PID == 0 {
		return nil
	}
	noted := hosts.ConversationsIn(env.Home.Data)
	if replaced.ID != "" {
		replaced.State = agent.Offline
		if err := noted.Write(replaced); err != nil {
			return err
		}
	}
	if err := noted.Write(conversation); err != nil {
		return err
	}
	file := noted.File(conversation)
	if conversation.State == agent.Offline || hosts.HasKeeper(file) {
		return nil
	}
	return startKeeper(env, conversation.Folder, file)
}

// startKeeper gives it none of the hook's pipes, so the host neither waits for it nor ends it with the hook.
func startKeeper(env Env, folder, file string) error {
	keeper, err := process.Self(KeeperCommand, file)
	if err != nil {
		return err
	}
	keeper.Dir = folder
	keeper.Env = append(os.Environ(), "SINARIS_WORKSPACE="+env.Hub.Workspace, "SINARIS_SESSION="+env.Session)
	if os.Getenv("SINARIS_HOME") != "" {
		keeper.Env = append(keeper.Env, "SINARIS_HOME="+env.Home.Data)
	}
	_, err = process.Detach(keeper)
	return err
}
