// Package channelpage shows channels and their conversations.
package channelpage
