package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/sinaris/sinaris/db/query"
)

var errGone = errors.New("410 Gone")

// send keeps nothing of the answer but its status, and its errors never hold the URL.
func send(ctx context.Context, client *http.Client, hook query.Webhook, payload Payload) (status string, err error) {
	request, err := signedRequest(ctx, hook, payload)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if failure, isOfURL := errors.AsType[*url.Error](err); isOfURL {
		return "", failure.Err
	}
	defer response.Body.Close()
	status = fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode))
	switch {
	case response.StatusCode == http.StatusGone:
		return "", errGone
	case response.StatusCode >= http.StatusMultipleChoices:
		return "", errors.New(status)
	}
	return status, nil
}

func signedRequest(ctx context.Context, hook query.Webhook, payload Payload) (*http.Request, error) {
	body, err := payload.as(Format(hook.Format))
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(hook.Secret)
	if err != nil {
		return nil, err
	}
	// The time keeps an id from being used again after a restore.
	id, now := fmt.Sprintf("msg_%s_%d_%d", hook.WorkspaceID, payload.Data.Seq, payload.Timestamp.UnixMicro()), time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Sinaris")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
