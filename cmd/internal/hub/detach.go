package hub

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/domain"
)

// Report is what `sinaris hub` answers once a Hub takes requests.
type Report struct {
	Presence
	// LoginURL signs a browser in, once. It is left out when an agent asks about a Hub that it did not start.
	LoginURL       string `json:"login_url,omitempty"`
	AlreadyRunning bool   `json:"already_running"`
}

// Detach runs `sinaris hub` in a session of its own, and returns its first answer.
func Detach(home config.Home, settings config.Settings, withRunner bool) (Report, error) {
	self, err := os.Executable()
	if err != nil {
		return Report{}, err
	}
	if err := home.MakeData(); err != nil {
		return Report{}, err
	}
	log, err := os.OpenFile(LogPath(home), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return Report{}, err
	}
	defer log.Close()

	noRunner := "--no-runner=" + strconv.FormatBool(!withRunner)
	cmd := exec.Command(self, "hub", "--no-open", noRunner, "--format", "json") //nolint:noctx // It must outlive this process.
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = "/", log, &syscall.SysProcAttr{Setsid: true}
	// Variables, because other users can read arguments, and the database URL may hold a password.
	cmd.Env = append(os.Environ(),
		"SINARIS_LISTEN="+settings.Listen, "SINARIS_PUBLIC_URL="+settings.PublicURL, "SINARIS_DATABASE_URL="+settings.DatabaseURL)
	if os.Getenv("SINARIS_HOME") != "" {
		cmd.Env = append(cmd.Env, "SINARIS_HOME="+home.Data)
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return Report{}, err
	}
	if err := cmd.Start(); err != nil {
		return Report{}, err
	}

	var answer struct {
		Data  Report        `json:"data"`
		Error *domain.Error `json:"error"`
	}
	if err := json.NewDecoder(output).Decode(&answer); err != nil {
		return Report{}, domain.Errorf(domain.Internal, "the Hub ended before it was ready: %s", errors.Join(err, cmd.Wait())).
			Next("see %s", LogPath(home))
	}
	if answer.Error != nil {
		_ = cmd.Wait() // Its exit status repeats the error.
		return Report{}, answer.Error
	}
	return answer.Data, nil
}
