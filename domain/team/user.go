// Package team owns a Hub's users, and who is a member of which workspace.
package team

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sinaris/sinaris/db"
	"github.com/sinaris/sinaris/db/query"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/audit"
	"github.com/sinaris/sinaris/domain/store"
)

const maxEmailLength = 254

// Service carries out the use cases of users and members. Its methods take a user by email, name or id.
type Service struct {
	store *store.Store
}

// NewService returns the service.
func NewService(store *store.Store) *Service {
	return &Service{store: store}
}

// User is a person, or a service account.
type User struct {
	ID        uuid.UUID `json:"id"`
	Name      string    `json:"name"`
	Email     *string   `json:"email"`
	Admin     bool      `json:"admin" doc:"Whether they manage the Hub's users."`
	Service   bool      `json:"service" doc:"A service account has only agent tokens, and never signs in."`
	Disabled  bool      `json:"disabled"`
	CreatedAt time.Time `json:"created_at"`
}

// UserResult is the answer that carries one user.
type UserResult struct {
	User User `json:"user"`
}

// Handle is what commands call the user.
func (u User) Handle() string {
	return domain.ValueOr(u.Email, u.Name)
}

// Kind says in words what sort of user it is.
func (u User) Kind() string {
	switch {
	case u.Disabled:
		return "disabled"
	case u.Service:
		return "service account"
	case u.Admin:
		return "Hub admin"
	default:
		return "person"
	}
}

func userOf(row query.User) User {
	return User{ID: row.ID, Name: row.Name, Email: row.Email, Admin: row.IsAdmin, Service: row.IsService, Disabled: row.IsDisabled, CreatedAt: row.CreatedAt}
}

// Find returns a user inside another use case.
func Find(ctx context.Context, tx *store.Tx, reference string) (User, error) {
	if err := domain.RequireText("email", reference, maxEmailLength); err != nil {
		return User{}, err
	}
	id, _ := uuid.Parse(reference) // Any other text is the id of none.
	row, err := tx.UserFind(ctx, id, strings.TrimSpace(reference))
	if db.IsMissing(err) {
		err = domain.Errorf(domain.NotFound, "this Hub has no user %s", reference).Next("a Hub admin adds one with `sinaris user create --email EMAIL`")
	}
	return userOf(row), err
}

// CleanEmail returns an address as it is stored.
func CleanEmail(typed string) (string, error) {
	address, err := mail.ParseAddress(typed)
	if err != nil || len(address.Address) > maxEmailLength {
		return "", domain.Errorf(domain.Invalid, "%.100q is not an email address", typed).
			Next("give one such as ada@example.com").With(domain.Details{Field: "email"})
	}
	return strings.ToLower(address.Address), nil
}

// UserRequest asks for a new user.
type UserRequest struct {
	Email   string `json:"email,omitempty" doc:"It is required for a person."`
	Name    string `json:"name,omitempty" doc:"What the record calls them. No two users share one. By default, their address up to its @."`
	Admin   bool   `json:"admin,omitempty"`
	Service bool   `json:"service,omitempty"`
}

func (r UserRequest) params() (params query.UserCreateParams, err error) {
	params = query.UserCreateParams{ID: domain.NewID(), Name: domain.OneLine(r.Name), IsAdmin: r.Admin, IsService: r.Service}
	if !r.Service || r.Email != "" {
		email, err := CleanEmail(r.Email)
		if err != nil {
			return params, err
		}
		local, _, _ := strings.Cut(email, "@")
		params.Email, params.Name = &email, cmp.Or(params.Name, local)
	}
	return params, domain.FirstProblem(CheckName(params.Name), checkAdmin(r.Admin, r.Service))
}

// CheckName refuses a name that could pass for an address or an id.
func CheckName(name string) error {
	if strings.Contains(name, "@") || uuid.Validate(name) == nil {
		return domain.Errorf(domain.Invalid, "a name cannot hold @, or be an id").Next("give the address as the email").With(domain.Details{Field: "name"})
	}
	return domain.RequireText("name", name, domain.MaxNameLength)
}

func checkAdmin(isAdmin, isService bool) error {
	if isAdmin && isService {
		return domain.Errorf(domain.Invalid, "a service account is no person, so it cannot be an admin").Next("make a person the admin")
	}
	return nil
}

// CreateUser adds a user, who is a member of nothing yet.
func (s *Service) CreateUser(ctx context.Context, actor domain.Actor, request UserRequest) (UserResult, error) {
	if err := actor.Require(domain.ManageUsers); err != nil {
		return UserResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (UserResult, error) {
		user, err := Create(ctx, tx, request)
		return UserResult{user}, err
	})
}

// Create is [Service.CreateUser] inside another use case, which answers for the permission.
func Create(ctx context.Context, tx *store.Tx, request UserRequest) (User, error) {
	params, err := request.params()
	if err != nil {
		return User{}, err
	}
	params.Now = tx.Now
	if request.Name == "" {
		params.Name = freeName(ctx, tx, params.Name)
	}
	row, err := tx.UserCreate(ctx, params)
	if db.IsMissing(err) {
		taken := params.Name
		if _, missing := Find(ctx, tx, domain.ValueOr(params.Email, taken)); missing == nil {
			taken = domain.ValueOr(params.Email, taken)
		}
		err = domain.Errorf(domain.IDConflict, "this Hub already has the user %s", taken).Next("sinaris user list")
	}
	if err != nil {
		return User{}, err
	}
	user := userOf(row)
	return user, audit.Record(tx, audit.Act{Action: "user.created", Subject: user.Handle(), Summary: "created the " + user.Kind(), Details: user})
}

// freeName returns the first of "name", "name-2" and so on that no user has.
func freeName(ctx context.Context, tx *store.Tx, base string) string {
	name := base
	for n := 2; ; n++ {
		if _, missing := Find(ctx, tx, name); missing != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d", base, n)
	}
}

// Users lists them, oldest first.
func (s *Service) Users(ctx context.Context, actor domain.Actor, page domain.Page) (list domain.List[User], err error) {
	if err := actor.Require(domain.ManageUsers); err != nil {
		return list, err
	}
	var after uuid.UUID
	limit, err := page.Open(&after)
	if err != nil {
		return list, err
	}
	rows, err := s.store.Direct(actor).UserList(ctx, after, limit)
	if err != nil {
		return list, err
	}
	return domain.Cut(page, domain.Map(rows, userOf), func(u User) uuid.UUID { return u.ID })
}

// UserChange sets what is not null.
type UserChange struct {
	Admin    *bool `json:"admin,omitempty"`
	Disabled *bool `json:"disabled,omitempty" doc:"No token or browser of a disabled user works, and their claims are freed."`
}

// SetUser changes a user, unless that would leave the Hub without its owner, or a workspace with no admin.
func (s *Service) SetUser(ctx context.Context, actor domain.Actor, reference string, change UserChange) (UserResult, error) {
	if err := actor.Require(domain.ManageUsers); err != nil {
		return UserResult{}, err
	}
	return store.Write(ctx, s.store, actor, func(tx *store.Tx) (UserResult, error) {
		if err := tx.LockUsers(ctx); err != nil {
			return UserResult{}, err
		}
		was, err := Find(ctx, tx, reference)
		if err != nil {
			return UserResult{}, err
		}
		if err := checkAdmin(domain.ValueOr(change.Admin, false), was.Service); err != nil {
			return UserResult{}, err
		}
		row, err := tx.UserUpdate(ctx, change.Admin, change.Disabled, was.ID)
		if err != nil {
			return UserResult{}, err
		}
		if err := checkStillAdministered(ctx, tx, row); err != nil {
			return UserResult{}, err
		}
		if row.IsDisabled && !was.Disabled {
			err = CutOff(ctx, tx, Loss{User: was, Summary: "disabled"})
		}
		if err != nil {
			return UserResult{}, err
		}
		act := audit.Act{Action: "user.changed", Subject: was.Handle(), Summary: "set to " + userOf(row).Kind() + ":", Details: change}
		return UserResult{userOf(row)}, audit.Record(tx, act)
	})
}

func checkStillAdministered(ctx context.Context, tx *store.Tx, changed query.User) error {
	if changed.IsOwner && (changed.IsDisabled || !changed.IsAdmin) {
		return domain.Errorf(domain.InvalidTransition, "%s is the Hub's owner, by whom its operator can always get in", userOf(changed).Handle()).
			Next("to shut that person out, reset their password and revoke their tokens")
	}
	left, err := tx.WorkspaceListLeftWithoutAdmin(ctx, changed.ID)
	if err != nil || len(left) == 0 {
		return err
	}
	return lastAdmin(userOf(changed), strings.Join(left, ", "))
}

func lastAdmin(user User, of string) error {
	return domain.Errorf(domain.InvalidTransition, "%s is the last admin of %s", user.Handle(), of).Next("make someone else an admin first")
}
