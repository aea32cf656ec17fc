package access

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/store"
	"github.com/sinaris/sinaris/domain/team"
)

// A CLI signs in by asking for a code, which its user confirms in a browser on any machine. The CLI keeps a secret
// that no browser sees, and trades that for its tokens.

const (
	// DeviceLifetime is how long a code can be confirmed.
	DeviceLifetime = 10 * time.Minute
	// DevicePath is the page that confirms one.
	DevicePath = "/cli"

	codeHalf = 4
	// maxDevices bounds what callers who are not signed in can have stored.
	maxDevices = 10_000
)

// DeviceRequest begins a CLI's sign-in.
type DeviceRequest struct {
	Machine string `json:"machine" doc:"What to call it, on the page and in the names of its tokens."`
}

// Device is a sign-in that waits for a person.
type Device struct {
	Code   string `json:"code" doc:"The person confirms it at /cli?code=CODE, within 10 minutes."`
	Secret string `json:"secret"`
}

// DeviceClaim asks for the tokens of a sign-in.
type DeviceClaim struct {
	Secret string `json:"secret"`
}

// DeviceTokens are given once. Until the person has confirmed, all is empty.
type DeviceTokens struct {
	User     string `json:"user,omitempty"`
	Personal string `json:"personal,omitempty"`
	Agent    string `json:"agent,omitempty"`
}

// BeginDevice needs no actor, and grants nothing.
func (s *Service) BeginDevice(ctx context.Context, request DeviceRequest) (Device, error) {
	if err := domain.RequireText("machine", request.Machine, domain.MaxNameLength); err != nil {
		return Device{}, err
	}
	letters, tx := rand.Text(), s.store.Direct(domain.Hub())
	device := Device{Code: letters[:codeHalf] + "-" + letters[codeHalf:2*codeHalf], Secret: newSecret("")}
	added, err := tx.DeviceCreate(ctx, query.DeviceCreateParams{
		SecretHash: Hash(device.Secret), Code: device.Code, Machine: domain.OneLine(request.Machine), ExpiresAt: tx.Now.Add(DeviceLifetime), MaxRows: maxDevices,
	})
	if err == nil && added == 0 {
		err = domain.Errorf(domain.RateLimited, "too many sign-ins are waiting").Next("try again in some minutes")
	}
	return device, err
}

// DeviceMachine returns what the CLI behind a code calls its machine.
func (s *Service) DeviceMachine(ctx context.Context, actor domain.Actor, code string) (string, error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return "", err
	}
	if err := domain.CheckText("code", code, domain.MaxNameLength); err != nil {
		return "", err
	}
	tx := s.store.Direct(actor)
	machine, err := tx.DeviceGet(ctx, strings.ToUpper(strings.TrimSpace(code)), tx.Now)
	return machine, orExpired(err)
}

// ConfirmDevice lets the CLI behind a code have tokens of the actor's user.
func (s *Service) ConfirmDevice(ctx context.Context, actor domain.Actor, code string) (machine string, err error) {
	if err := actor.Require(domain.ManageAccess); err != nil {
		return "", err
	}
	if err := domain.CheckText("code", code, domain.MaxNameLength); err != nil {
		return "", err
	}
	tx := s.store.Direct(actor)
	machine, err = tx.DeviceConfirm(ctx, actor.UserID, strings.ToUpper(strings.TrimSpace(code)), tx.Now)
	return machine, orExpired(err)
}

func orExpired(err error) error {
	if db.IsMissing(err) {
		return domain.Errorf(domain.Gone, "this sign-in has been used, or was left for over 10 minutes").Next("run `sinaris login URL` again")
	}
	return err
}

// ClaimDevice trades a CLI's secret for a personal and an agent token, once a person has confirmed its code.
func (s *Service) ClaimDevice(ctx context.Context, claim DeviceClaim) (DeviceTokens, error) {
	return store.Write(ctx, s.store, domain.Hub(), func(tx *store.Tx) (tokens DeviceTokens, err error) {
		device, err := tx.DeviceLock(ctx, Hash(claim.Secret), tx.Now)
		if err != nil || device.UserID == nil {
			return tokens, orExpired(err)
		}
		row, err := tx.UserGet(ctx, *device.UserID, nil, tx.Now)
		if err != nil {
			return tokens, orExpired(err)
		}
		user, own := team.User{ID: row.ID, Name: row.Name, Email: row.Email}, tx.As(personOf(row))
		personal, err := issue(ctx, own, user, TokenRequest{Name: "CLI on " + device.Machine})
		if err != nil {
			return tokens, err
		}
		agent, err := issue(ctx, own, user, TokenRequest{Name: "Agents on " + device.Machine, Agent: true})
		if err != nil {
			return DeviceTokens{}, err
		}
		return DeviceTokens{user.Handle(), personal.Secret, agent.Secret}, tx.DeviceRemove(ctx, device.SecretHash)
	})
}
