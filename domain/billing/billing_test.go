package billing_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sinaris/sinaris/db/dbtest"
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/approval"
	"github.com/sinaris/sinaris/domain/billing"
	. "github.com/sinaris/sinaris/domain/domaintest"
	"github.com/sinaris/sinaris/domain/task"
	"github.com/sinaris/sinaris/domain/task/listing"
	"github.com/sinaris/sinaris/domain/team"
	"github.com/sinaris/sinaris/domain/webhook"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

const month = 31 * 24 * time.Hour

func termsOf(t *testing.T, oldNew ...string) (billing.Terms, error) {
	t.Helper()
	template, err := billing.TermsResult{}.File()
	require.NoError(t, err)
	oldNew = append(oldNew, `instructions = ""`, `instructions = "IBAN 00"`, "unfinished_tasks = 500", "unfinished_tasks = 2")
	return billing.ReadTerms(strings.NewReader(strings.NewReplacer(oldNew...).Replace(template)))
}

func enable(t *testing.T, w *World) {
	t.Helper()
	terms, err := termsOf(t)
	require.NoError(t, err)
	require.Len(t, terms.Tiers, 4)
	_, err = w.Billing.Enable(t.Context(), w.Person, terms)
	require.NoError(t, err)
}

func request(t *testing.T, w *World, tier string) billing.Payment {
	t.Helper()
	result, err := w.Billing.Request(t.Context(), w.Person, billing.PaymentRequest{Tier: tier})
	require.NoError(t, err)
	return result.Payment
}

func tierOf(t *testing.T, w *World) string {
	t.Helper()
	result, err := w.Billing.Show(t.Context(), w.Person)
	require.NoError(t, err)
	return result.Billing.Tier
}

func TestGoingOverALimitRefusesMoreAndLocksNothingAway(t *testing.T) {
	t.Parallel()
	w := New(t)
	for range 3 {
		w.Task()
	}
	create := func(int) error {
		_, err := w.Tasks.Create(t.Context(), w.Person, task.CreateRequest{Title: "one more"})
		return err
	}

	enable(t, w)

	Refused(t, domain.BudgetExhausted, create(0))
	assert.Len(t, w.AllTasks(listing.ListRequest{}), 3)
	w.Finish("T-1")
	w.Finish("T-2")
	assert.Equal(t, map[domain.Code]int{"": 1, domain.BudgetExhausted: 7}, Tally(AtOnce(8, create)))
	_, err := w.Billing.Disable(t.Context(), w.Person)
	require.NoError(t, err)
	require.NoError(t, create(0))
}

func TestEachResourceHasItsLimit(t *testing.T) {
	t.Parallel()
	w, ctx := New(t), t.Context()
	enable(t, w)
	w.Member("mia")
	w.Member("moe")
	_, err := w.Webhooks.Create(ctx, w.Person, webhook.CreateRequest{URL: "https://example.com"})
	require.NoError(t, err)

	_, err = w.Team.AddMember(ctx, w.Person, team.MemberRequest{Email: w.Outsider().UserName})
	Refused(t, domain.BudgetExhausted, err)
	_, err = w.Webhooks.Create(ctx, w.Person, webhook.CreateRequest{URL: "https://example.com"})
	Refused(t, domain.BudgetExhausted, err)
	_, err = w.Approvals.SetChain(ctx, w.Person, approval.Chain{Kind: approval.Design, Stages: []approval.Stage{{Role: domain.Admin, People: 1}}})
	Refused(t, domain.BudgetExhausted, err)
	_, err = w.Team.AddMember(ctx, w.Person, team.MemberRequest{Email: "mia", Role: domain.Admin})
	require.NoError(t, err, "a change of role adds no one")
}

func TestAPaymentIsConfirmedOnceByAHubAdminAndThenRunsOut(t *testing.T) {
	t.Parallel()
	w := New(t)
	enable(t, w)
	payment, other := request(t, w, "Team"), w.OtherWorkspace()
	confirm := func(actor domain.Actor, reference string) error {
		_, err := w.Billing.Confirm(t.Context(), actor, reference)
		return err
	}

	assert.Equal(t, "100.00 USD", payment.Price())
	assert.Equal(t, "IBAN 00", payment.Instructions)
	assert.Equal(t, payment.Reference, request(t, w, "team").Reference)
	assert.NotEqual(t, payment.Reference, request(t, other, "team").Reference)
	Refused(t, domain.Forbidden, confirm(w.WithRole("ada", domain.Admin), payment.Reference))
	assert.Equal(t, "free", tierOf(t, w))

	errs := AtOnce(6, func(int) error { return confirm(w.Person, strings.ToLower(payment.Reference)) })

	assert.Equal(t, map[domain.Code]int{"": 1, domain.InvalidTransition: 5}, Tally(errs))
	assert.Len(t, w.Audited("payment.confirmed"), 1)
	assert.Equal(t, []string{"team", "free"}, []string{tierOf(t, w), tierOf(t, other)})
	require.NoError(t, confirm(w.Person, request(t, w, "team").Reference))
	w.Advance(month + time.Hour)
	assert.Equal(t, "team", tierOf(t, w), "the second month follows the first")
	w.Advance(month)
	assert.Equal(t, "free", tierOf(t, w))
}

func TestTermsThatAreWrongSayWhere(t *testing.T) {
	t.Parallel()
	w := New(t)
	for said, edit := range map[string][2]string{
		"line 18":           {"price = 2000", "price = 20.00"},
		"no key tiers.cost": {"price = 2000", "cost = 2000"},
		`limit "seats"`:     {"members = 10", "seats = 10"},
		"two tiers":         {`"team"`, `"pro"`},
		"instructions":      {`instructions = ""`, ""},
	} {
		terms, err := termsOf(t, edit[0], edit[1])
		if err == nil {
			_, err = w.Billing.Enable(t.Context(), w.Person, terms)
		}
		assert.Contains(t, Refused(t, domain.Invalid, err).Message, said)
	}
}

func TestTermsReadBackAsTheyAreWritten(t *testing.T) {
	t.Parallel()
	terms, err := termsOf(t)
	require.NoError(t, err)
	file, err := billing.TermsResult{Terms: &terms}.File()
	require.NoError(t, err)

	again, err := billing.ReadTerms(strings.NewReader(file))

	require.NoError(t, err)
	assert.Equal(t, terms, again)
}

func TestTermsKeepTheTiersThatArePaidForAndOutlastBeingTurnedOff(t *testing.T) {
	t.Parallel()
	w := New(t)
	enable(t, w)
	request(t, w, "pro")
	renamed, err := termsOf(t, `"pro"`, `"plus"`)
	require.NoError(t, err)

	_, err = w.Billing.Enable(t.Context(), w.Person, renamed)
	Refused(t, domain.InvalidTransition, err)
	_, err = w.Billing.Disable(t.Context(), w.Person)
	require.NoError(t, err)

	kept, err := w.Billing.Terms(t.Context(), w.Person)
	require.NoError(t, err)
	assert.False(t, kept.Enabled)
	assert.Equal(t, "IBAN 00", kept.Terms.Instructions)
}
