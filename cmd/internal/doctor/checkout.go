package doctor

import (
	"context"
	"strings"

	"github.com/sinaris/sinaris/cmd/internal/hosts"
	"github.com/sinaris/sinaris/cmd/internal/install"
	"github.com/sinaris/sinaris/cmd/internal/process"
	"github.com/sinaris/sinaris/cmd/internal/repo"
	"github.com/sinaris/sinaris/cmd/internal/setup"
	"github.com/sinaris/sinaris/cmd/internal/version"
	"github.com/sinaris/sinaris/cmd/internal/work"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/workspace"
)

func checkCheckout(ctx context.Context, env work.Env) []Check {
	root := env.Checkout.Root
	assets := install.Inspect(root, version.Public)
	checks := append([]Check{checkGit(ctx, root)}, checkAssets(root, assets)...)
	if len(assets.Hosts) == 0 {
		return checks
	}
	if path, err := process.Find("sinaris"); err != nil {
		checks = append(checks, Check{"path", Failed, "there is no sinaris on the PATH, so hooks do nothing", "add its folder to the PATH"})
	} else {
		checks = append(checks, passed("path", path))
	}
	for _, host := range assets.Hosts {
		checks = append(checks, checkHost(root, host))
	}
	return append(checks, checkAccess(ctx, env, assets.Hosts)...)
}

func checkGit(ctx context.Context, root string) Check {
	const name = "git"
	switch {
	case !repo.IsGitInstalled():
		return Check{name, Failed, "there is no git on the PATH, and proof needs it", "install git"}
	case !repo.IsRepository(ctx, root):
		return Check{name, Failed, root + " is not in a repository that git can open, and proof needs one", "run `git init`"}
	}
	return passed(name, root)
}

func checkAssets(root string, assets workspace.Assets) (checks []Check) {
	const name = "assets"
	all := Check{name, Failed, string(assets.Status), assets.Status.Advice()}
	switch {
	case assets.Status == workspace.Current:
		all.Status = OK
	case assets.Status == workspace.Modified, assets.Status == workspace.UpgradeAvailable:
		all.Status = Warning
	case assets.Status == workspace.Missing && len(assets.Hosts) == 0:
		all.Status, all.Message = Warning, "missing: no host is set up"
	}
	// What stops the preview has made the status unsupported.
	preview, _ := setup.PreviewRenewal(root)
	for _, file := range preview.Files {
		switch file.Action {
		case install.Created, install.Updated:
			if assets.Status == workspace.Missing && !strings.HasPrefix(file.Path, ".sinaris/") {
				all.Message = "missing, as in " + file.Path
			}
		case install.Removed:
		case install.Skipped:
			checks = append(checks, Check{name, Failed, file.Path + ": " + file.Reason, "mend it, and run `sinaris init`"})
		case install.Kept:
			checks = append(checks, Check{Name: name, Status: Warning, Message: file.Path + ": " + file.Reason})
		}
	}
	return append(checks, all)
}

// checkHost only warns: a teammate may use the host that this machine lacks, and a headless run may bring its own trust.
func checkHost(root string, host agent.Host) Check {
	profile := hosts.ProfileOf(host)
	isTrusted, isKnown := hosts.Trusts(host, root)
	switch name := string(host); {
	case !profile.IsOnPath():
		return Check{name, Warning, profile.Name + " is not on the PATH", "install it; or if no one uses it, `sinaris uninstall --host " + name + "`"}
	case isTrusted:
		return passed(name, "installed, and trusts this folder")
	case isKnown:
		return Check{name, Warning, "it does not trust this folder's hooks yet", profile.Steps}
	default:
		return Check{name, Warning, "its settings do not say whether it trusts this folder", profile.Steps}
	}
}
