package hub

import (
	"encoding/json"
	"errors"
	"os"
	"strconv"

	"github.com/sinaris/sinaris/cmd/internal/config"
	"github.com/sinaris/sinaris/cmd/internal/process"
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
	cmd, err := process.Self("hub", "--no-open", "--no-runner="+strconv.FormatBool(!withRunner), "--format", "json")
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

	cmd.Dir, cmd.Stderr = "/", log
	// Variables, because other users can read arguments, and the database URL may hold a password.
	cmd.Env = append(os.Environ(),
		"SINARIS_LISTEN="+settings.Listen, "SINARIS_PUBLIC_URL="+settings.PublicURL, "SINARIS_DATABASE_URL="+settings.DatabaseURL)
	if os.Getenv("SINARIS_HOME") != "" {
		cmd.Env = append(cmd.Env, "SINARIS_HOME="+home.Data)
	}
	output, hubOutput, err := os.Pipe()
	if err != nil {
		return Report{}, err
	}
	defer output.Close()
	cmd.Stdout = hubOutput
	started, err := process.Detach(cmd)
	_ = hubOutput.Close() // The Hub has its own copy, so the pipe ends when the Hub does.
	if err != nil {
		return Report{}, err
	}

	var answer struct {
		Data  Report        `json:"data"`
		Error *domain.Error `json:"error"`
	}
	if err := json.NewDecoder(output).Decode(&answer); err != nil {
		return Report{}, domain.Errorf(domain.Internal, "the Hub ended before it was ready: %s", errors.Join(err, started.Wait())).
			Next("see %s", LogPath(home))
	}
	if answer.Error != nil {
		_ = started.Wait() // Its exit status repeats the error.
		return Report{}, answer.Error
	}
	return answer.Data, nil
}
