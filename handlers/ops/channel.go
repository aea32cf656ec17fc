package ops

import (
	"github.com/sinaris/sinaris/domain"
	"github.com/sinaris/sinaris/domain/agent"
	"github.com/sinaris/sinaris/domain/channel"
)

// The operations on channels.
var (
	ChannelOpen = Body[channel.OpenRequest, channel.Result]{
		ID: "channel.open", Route: "POST /channels", Summary: "Open a channel, or get the one that exists",
	}
	ChannelList = Query[channel.ListRequest, domain.List[channel.Channel]]{
		ID: "channel.list", Route: "GET /channels", Summary: "List channels",
	}
	ChannelShow = ByChannel[channel.Detail]{
		ID: "channel.show", Route: "GET /channels/{channel}", Summary: "Get how a channel stands",
	}
	ChannelUpdate = ByChannelBody[channel.UpdateRequest, channel.Result]{
		ID: "channel.update", Route: "PATCH /channels/{channel}", Summary: "Rename it, link it, add a key, or change its lifecycle",
	}
	ChannelView = ByChannelBody[channel.View, channel.ViewResult]{
		ID: "channel.view", Route: "POST /channels/{channel}/views", Summary: "Save or remove a view",
	}
	ChannelGuide = ByChannel[domain.List[channel.Call]]{
		ID: "channel.guide", Route: "GET /channels/{channel}/guide", Summary: "Get the calls that fetch its outside subjects",
	}
	ChannelCompose = ByChannelBody[channel.ComposeRequest, channel.Composition]{
		ID: "channel.compose", Route: "POST /channels/{channel}/compose", Summary: "Join what a call fetched with it",
	}
	ChannelDistil = ByChannelBody[channel.DistilRequest, channel.DistilResult]{
		ID: "channel.distil", Route: "POST /channels/{channel}/distil", Summary: "Record its summary, and get its decision record",
	}
	ChannelRead = ByChannelBody[channel.ReadRequest, channel.Place]{
		ID: "channel.read", Route: "POST /channels/{channel}/read", Summary: "Move your cursor",
	}
	ChannelUnread = Query[channel.UnreadRequest, domain.List[channel.Place]]{
		ID: "channel.unread", Route: "GET /unread", Summary: "List the channels in which you have unread messages",
	}
	ChannelChanges = Query[channel.ChangesRequest, channel.Changes]{
		ID: "channel.changes", Route: "GET /changes", Summary: "List the channels that have moved",
	}
	ChannelBrief = ByChannelQuery[channel.BriefRequest, channel.BriefResult]{
		ID: "channel.brief", Route: "GET /channels/{channel}/briefing", Summary: "Get its briefing",
	}

	EntryAppend = ByChannelBody[channel.AppendRequest, channel.EntryResult]{
		ID: "entry.append", Route: "POST /channels/{channel}/entries", Summary: "Add an entry",
	}
	EntryMark = ByEntryBody[channel.MarkRequest, channel.EntryResult]{
		ID: "entry.mark", Route: "PATCH /channels/{channel}/entries/{seq}", Summary: "Edit, retract, tag or pin an entry",
	}
	EntryErase = ByEntryBody[channel.EraseRequest, channel.EntryResult]{
		ID: "entry.erase", Route: "POST /channels/{channel}/entries/{seq}/erase", Summary: "Erase an entry that leaked a secret",
	}
	EntrySearch = Query[channel.SearchRequest, domain.List[channel.Match]]{
		ID: "entry.search", Route: "GET /entries", Summary: "Search every channel",
	}
	EntryList = ByChannelQuery[channel.EntriesRequest, domain.List[channel.Entry]]{
		ID: "entry.list", Route: "GET /channels/{channel}/entries", Summary: "List entries",
	}
	EntryWait = ByChannelQuery[channel.WaitRequest, channel.WaitResult]{
		ID: "entry.wait", Route: "GET /channels/{channel}/wait", Summary: "Wait for a reply",
		Waits: true,
	}

	StateSet = ByChannelBody[channel.StateRequest, channel.StateResult]{
		ID: "state.set", Route: "POST /channels/{channel}/states", Summary: "Open, change or resolve a state record",
	}
	StateList = Query[channel.StatesRequest, domain.List[channel.State]]{
		ID: "state.list", Route: "GET /states", Summary: "List state records",
	}

	ParticipantRegister = Body[channel.RegisterRequest, channel.ParticipantResult]{
		ID: "participant.register", Route: "POST /participants", Summary: "Register a role or a service",
	}
	ParticipantList = Query[domain.Page, domain.List[channel.Registration]]{
		ID: "participant.list", Route: "GET /participants", Summary: "List participants",
	}
	ParticipantRetire = ByID[channel.ParticipantResult]{
		ID: "participant.retire", Route: "DELETE /participants/{id}", Summary: "Retire a participant",
	}
	ParticipantTake = Body[agent.RoleRequest, channel.ParticipantResult]{
		ID: "participant.take", Route: "POST /roles", Summary: "Take a role, or give it up",
	}
)
