package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/billing"
)

// The operations on billing.
var (
	BillingTerms = NoInput[billing.TermsResult]{
		ID: "billing.terms", Route: "GET /api/billing", Summary: "Get what the Hub charges",
	}
	BillingEnable = Body[billing.Terms, billing.TermsResult]{
		ID: "billing.enable", Route: "PUT /api/billing", Summary: "Turn billing on, or change its terms",
	}
	BillingDisable = NoInput[billing.TermsResult]{
		ID: "billing.disable", Route: "DELETE /api/billing", Summary: "Turn billing off",
	}
	BillingAllPayments = Query[domain.Page, domain.List[billing.Payment]]{
		ID: "billing.all-payments", Route: "GET /api/payments", Summary: "List the Hub's payments, newest first",
	}
	BillingConfirm = ByID[billing.PaymentResult]{
		ID: "billing.confirm", Route: "POST /api/payments/{id}/confirm", Summary: "Say that the money has come",
	}
	BillingDecline = ByID[billing.PaymentResult]{
		ID: "billing.decline", Route: "POST /api/payments/{id}/decline", Summary: "Close a request unpaid",
	}
	BillingShow = NoInput[billing.AccountResult]{
		ID: "billing.show", Route: "GET /billing", Summary: "Get the workspace's tier and usage",
	}
	BillingRequest = Body[billing.PaymentRequest, billing.PaymentResult]{
		ID: "billing.request", Route: "POST /payments", Summary: "Ask how to pay for a tier",
	}
	BillingPayments = Query[domain.Page, domain.List[billing.Payment]]{
		ID: "billing.payments", Route: "GET /payments", Summary: "List the workspace's payments, newest first",
	}
)
