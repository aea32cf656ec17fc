package urls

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
	return l.ChannelAct(name, "", thread)
}

// ChannelAct is where a channel's forms are. act starts with a slash.
func (l Links) ChannelAct(name, act string, thread int64) string {
	query := url.Values{}
	if thread != 0 {
		query.Set("thread", strconv.FormatInt(thread, 10))
	}
	return withQuery(l.Channels()+"/"+url.PathEscape(name)+act, query)
}

// Forecast is where a composer asks whom its text would wake.
func (l Links) Forecast(channel string) string {
	return l.ChannelAct(channel, "/forecast", 0)
}
