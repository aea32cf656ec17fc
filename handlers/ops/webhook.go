package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/webhook"
)

// The operations on webhooks.
var (
	WebhookAdd = Body[webhook.CreateRequest, webhook.Result]{
		ID: "webhook.add", Route: "POST /webhooks", Summary: "Send events to a URL",
	}
	WebhookList = NoInput[domain.List[webhook.Webhook]]{
		ID: "webhook.list", Route: "GET /webhooks", Summary: "List webhooks",
	}
	WebhookRemove = ByID[webhook.Result]{
		ID: "webhook.remove", Route: "DELETE /webhooks/{id}", Summary: "Remove a webhook",
	}
	WebhookTest = ByID[webhook.Result]{
		ID: "webhook.test", Route: "POST /webhooks/{id}/test", Summary: "Send it an event",
	}
	WebhookRetry = ByID[webhook.Result]{
		ID: "webhook.retry", Route: "POST /webhooks/{id}/retry", Summary: "Send again what has failed",
	}
	WebhookLog = ByIDQuery[domain.Page, domain.List[webhook.Delivery]]{
		ID: "webhook.log", Route: "GET /webhooks/{id}/deliveries", Summary: "List its deliveries, newest first",
	}
)
