package web

import (
	"net/url"
	"strconv"
)

// Channels is the list of channels, with none open.
func (l Links) Channels() string {
	return l.root() + "/channels"
}

// Channel is a channel, or with a seq one thread of it.
func (l Links) Channel(name string, thread int64) string {
	return l.channelAct(name, "", thread)
}

func (l Links) channelAct(name, act string, thread int64) string {
	query := url.Values{}
	if thread != 0 {
		query.Set("thread", strconv.FormatInt(thread, 10))
	}
	return withQuery(l.Channels()+"/"+url.PathEscape(name)+act, query)
}

// withParameter returns a URL with one more part of a query.
func withParameter(address, name, value string) string {
	parsed, _ := url.Parse(address) // It is one of our own.
	query := parsed.Query()
	query.Set(name, value)
	return withQuery(parsed.EscapedPath(), query)
}
