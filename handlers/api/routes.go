package api

import "github.com/sinaris/sinaris/handlers/ops"

// serveAll joins every operation to the service method that carries it out.
func (a *api) serveAll() {
	a.serveAccess()
	a.serveWorkspaces()
	a.serveTasks()
	a.servePlans()
	a.serveChannels()
	a.serveAgents()
	a.serveTeam()
	a.serveApprovals()
	a.serveWebhooks()
	a.serveBilling()
	a.serveEvaluator()
	a.serveKnowledge()
	a.servePipelines()
	a.serveTransfers()
}

func (a *api) serveAccess() {
	s := a.Services
	serve(a, ops.TokenCreate.Bind(s.Access.CreateToken))
	serve(a, ops.TokenList.Bind(s.Access.ListTokens))
	serve(a, ops.TokenRevoke.Bind(s.Access.RevokeToken))
	serve(a, ops.HubLogin.Bind(a.createLoginLink))
	serve(a, ops.HubVersion.Bind(a.version))
	serveWithoutToken(a, ops.LoginBegin, s.Access.BeginDevice)
	serveWithoutToken(a, ops.LoginClaim, s.Access.ClaimDevice)
}

func (a *api) serveWorkspaces() {
	s := a.Services
	serve(a, ops.WorkspaceCreate.Bind(s.Workspaces.Create))
	serve(a, ops.WorkspaceList.Bind(s.Workspaces.List))
	serve(a, ops.WorkspaceShow.Bind(s.Workspaces.Get))
	serve(a, ops.WorkspaceSet.Bind(s.Workspaces.Set))
	serve(a, ops.WorkspaceArchive.Bind(s.Workspaces.Archive))
	serve(a, ops.WorkspaceUnarchive.Bind(s.Workspaces.Unarchive))
	serve(a, ops.WorkspaceDelete.Bind(s.Workspaces.Delete))
	serve(a, ops.WorkspaceCheckout.Bind(s.Workspaces.ReportCheckout))
	serve(a, ops.EventList.Bind(s.Feed.List))
}

func (a *api) serveTasks() {
	s := a.Services
	serve(a, ops.TaskAssign.Bind(s.Lifecycle.Assign))
	serve(a, ops.TaskContinue.Bind(s.Lifecycle.Continue))
	serve(a, ops.TaskCreate.Bind(s.Tasks.Create))
	serve(a, ops.TaskList.Bind(s.Listing.List))
	serve(a, ops.TaskNext.Bind(s.Lifecycle.Next))
	serve(a, ops.TaskClaim.Bind(s.Lifecycle.Claim))
	serve(a, ops.TaskShow.Bind(s.Tasks.Show))
	serve(a, ops.TaskUpdate.Bind(s.Tasks.Update))
	serve(a, ops.TaskComplete.Bind(s.Lifecycle.Complete))
	serve(a, ops.TaskFail.Bind(s.Lifecycle.Fail))
	serve(a, ops.TaskRelease.Bind(s.Lifecycle.Release))
	serve(a, ops.TaskDefer.Bind(s.Lifecycle.Defer))
	serve(a, ops.TaskCancel.Bind(s.Lifecycle.Cancel))
	serve(a, ops.TaskReopen.Bind(s.Lifecycle.Reopen))
	serve(a, ops.TaskBulk.Bind(s.Lifecycle.Bulk))
	serve(a, ops.TaskNote.Bind(s.Tasks.Note))
	serve(a, ops.TaskNotes.Bind(s.Tasks.Notes))
	serve(a, ops.TaskAcknowledge.Bind(s.Tasks.Acknowledge))
	serve(a, ops.TaskImport.Bind(s.Imports.Import))
	serve(a, ops.TaskContext.Bind(s.Packets.Show))
	serve(a, ops.TaskChecks.Bind(s.Verification.Checklist))
	serve(a, ops.TaskVerify.Bind(s.Verification.Verify))
	serve(a, ops.TaskWaive.Bind(s.Verification.Waive))
	serve(a, ops.TaskTrust.Bind(s.Verification.Trust))
	serve(a, ops.TaskChecked.Bind(s.Verification.ListChecked))
	serve(a, ops.TaskMend.Bind(s.Verification.Mend))
	serve(a, ops.TaskCheckpoint.Bind(s.Lifecycle.Checkpoint))
	serve(a, ops.TaskDiff.Bind(s.Tasks.ShowChange))
	serve(a, ops.TaskDecisionRequest.Bind(s.Lifecycle.Ask))
	serve(a, ops.TaskDecisionResume.Bind(s.Lifecycle.Resume))
	serve(a, ops.TaskDispute.Bind(s.Lifecycle.Dispute))
	serve(a, ops.TaskSendBack.Bind(s.Lifecycle.SendBack))
	serve(a, ops.TaskApprove.Bind(s.Lifecycle.Approve))
	serve(a, ops.TaskRequestChanges.Bind(s.Lifecycle.RequestChanges))
	serve(a, ops.TaskTakeTurn.Bind(s.Landing.TakeTurn))
	serve(a, ops.TaskEndTurn.Bind(s.Landing.EndTurn))
}

func (a *api) servePlans() {
	s := a.Services
	serve(a, ops.PlanStatus.Bind(s.Plans.Status))
	serve(a, ops.PlanWhy.Bind(s.Activation.Why))
	serve(a, ops.PlanTrends.Bind(s.Trends.Show))
	serve(a, ops.PlanDocuments.Bind(s.Plans.ListPublished))
	serve(a, ops.GuideNew.Bind(s.Plans.NewGuide))
	serve(a, ops.GuideCheck.Bind(s.Plans.CheckGuide))
	serve(a, ops.GuidePublish.Bind(s.Plans.PublishGuide))
	serve(a, ops.GuideShow.Bind(s.Plans.ShowGuide))
	serve(a, ops.ProposalNew.Bind(s.Plans.NewProposal))
	serve(a, ops.ProposalCheck.Bind(s.Plans.CheckProposal))
	serve(a, ops.ProposalPublish.Bind(s.Plans.PublishProposal))
	serve(a, ops.ProposalList.Bind(s.Plans.ListProposals))
	serve(a, ops.ProposalShow.Bind(s.Plans.ShowProposal))
	serve(a, ops.ProposalReject.Bind(s.Plans.RejectProposal))
	serve(a, ops.MilestoneCreate.Bind(s.Plans.CreateMilestone))
	serve(a, ops.MilestoneList.Bind(s.Plans.ListMilestones))
	serve(a, ops.MilestoneShow.Bind(s.Plans.ShowMilestone))
	serve(a, ops.MilestoneUpdate.Bind(s.Plans.UpdateMilestone))
	serve(a, ops.PhaseNew.Bind(s.Plans.NewPhase))
	serve(a, ops.PhaseCheck.Bind(s.Plans.CheckPhase))
	serve(a, ops.PhaseSave.Bind(s.Plans.SavePhase))
	serve(a, ops.PhaseList.Bind(s.Plans.ListPhases))
	serve(a, ops.PhaseShow.Bind(s.Plans.ShowPhase))
	serve(a, ops.DecisionRecord.Bind(s.Plans.RecordDecision))
	serve(a, ops.DecisionList.Bind(s.Decisions.List))
	serve(a, ops.DecisionShow.Bind(s.Decisions.Show))
	serve(a, ops.DecisionAnswer.Bind(s.Lifecycle.Answer))
}

func (a *api) serveChannels() {
	s := a.Services
	serve(a, ops.ChannelOpen.Bind(s.Channels.Open))
	serve(a, ops.ChannelList.Bind(s.Channels.List))
	serve(a, ops.ChannelShow.Bind(s.Channels.Show))
	serve(a, ops.ChannelUpdate.Bind(s.Channels.Update))
	serve(a, ops.ChannelView.Bind(s.Channels.SaveView))
	serve(a, ops.ChannelGuide.Bind(s.Channels.Guide))
	serve(a, ops.ChannelCompose.Bind(s.Channels.Compose))
	serve(a, ops.ChannelDistil.Bind(s.Channels.Distil))
	serve(a, ops.ChannelRead.Bind(s.Channels.Read))
	serve(a, ops.ChannelUnread.Bind(s.Channels.Unread))
	serve(a, ops.ChannelChanges.Bind(s.Channels.Changes))
	serve(a, ops.ChannelBrief.Bind(s.Channels.Brief))
	serve(a, ops.EntryAppend.Bind(s.Channels.Append))
	serve(a, ops.EntryMark.Bind(s.Channels.Mark))
	serve(a, ops.EntryErase.Bind(s.Channels.Erase))
	serve(a, ops.EntrySearch.Bind(s.Channels.Search))
	serve(a, ops.EntryList.Bind(s.Channels.Entries))
	serve(a, ops.EntryWait.Bind(s.Channels.Wait))
	serve(a, ops.StateSet.Bind(s.Channels.SetState))
	serve(a, ops.StateList.Bind(s.Channels.States))
	serve(a, ops.ParticipantRegister.Bind(s.Channels.RegisterParticipant))
	serve(a, ops.ParticipantList.Bind(s.Channels.Participants))
	serve(a, ops.ParticipantRetire.Bind(s.Channels.Retire))
	serve(a, ops.ParticipantTake.Bind(s.Sessions.TakeRole))
}

func (a *api) serveAgents() {
	s := a.Services
	serve(a, ops.AgentMessage.Bind(s.Activation.Message))
	serve(a, ops.AgentResume.Bind(s.Activation.Resume))
	serve(a, ops.AgentSet.Bind(s.Activation.Set))
	serve(a, ops.AgentStop.Bind(s.Activation.Stop))
	serve(a, ops.AgentLaunch.Bind(s.Activation.Launch))
	serve(a, ops.AgentTranscript.Bind(s.Activation.Transcript))
	serve(a, ops.AgentEvents.Bind(s.Dispatches.Receive))
	serve(a, ops.AgentRegister.Bind(s.Sessions.Register))
	serve(a, ops.AgentList.Bind(s.Sessions.List))
	serve(a, ops.AgentHeartbeat.Bind(s.Sessions.Heartbeat))
	serve(a, ops.AgentHook.Bind(s.Sessions.Hook))
	serve(a, ops.AgentShow.Bind(s.Activation.Show))
	serve(a, ops.DispatchList.Bind(s.Activation.Dispatches))
	serve(a, ops.DispatchConfirm.Bind(s.Dispatches.Confirm))
	serve(a, ops.DispatchDrop.Bind(s.Dispatches.Drop))
	serve(a, ops.UsageList.Bind(s.Activation.Usage))
	serve(a, ops.RecoveryList.Bind(s.Activation.Recovery))
	serve(a, ops.RunnerWait.Bind(s.Activation.Await))
	serve(a, ops.RunnerBegin.Bind(s.Activation.Begin))
	serve(a, ops.RunnerFinish.Bind(s.Activation.Finish))
	serve(a, ops.RunnerTranscript.Bind(s.Activation.AnswerTranscript))
}

func (a *api) serveTeam() {
	s := a.Services
	serve(a, ops.UserCreate.Bind(s.Team.CreateUser))
	serve(a, ops.UserList.Bind(s.Team.Users))
	serve(a, ops.UserSet.Bind(s.Team.SetUser))
	serve(a, ops.UserInvite.Bind(a.invite))
	serve(a, ops.MemberAdd.Bind(s.Team.AddMember))
	serve(a, ops.MemberList.Bind(s.Team.Members))
	serve(a, ops.MemberRemove.Bind(s.Team.RemoveMember))
	serve(a, ops.AuditList.Bind(s.Audit.List))
	serve(a, ops.AuditWorkspace.Bind(s.Audit.List))
	serve(a, ops.AuditExport.Bind(s.Audit.Export))
	serve(a, ops.AuditVerify.Bind(s.Audit.Verify))
}

func (a *api) serveApprovals() {
	s := a.Services
	serve(a, ops.ApprovalChains.Bind(s.Approvals.Chains))
	serve(a, ops.ApprovalSetChain.Bind(s.Approvals.SetChain))
	serve(a, ops.ApprovalList.Bind(s.Approvals.List))
	serve(a, ops.ApprovalShow.Bind(s.Approvals.Show))
	serve(a, ops.ApprovalApprove.Bind(s.Approvals.Approve))
	serve(a, ops.ApprovalReject.Bind(s.Approvals.Reject))
	serve(a, ops.InboxList.Bind(s.Inbox.List))
}

func (a *api) serveWebhooks() {
	s := a.Services
	serve(a, ops.WebhookAdd.Bind(s.Webhooks.Create))
	serve(a, ops.WebhookList.Bind(s.Webhooks.List))
	serve(a, ops.WebhookRemove.Bind(s.Webhooks.Remove))
	serve(a, ops.WebhookTest.Bind(s.Webhooks.Test))
	serve(a, ops.WebhookRetry.Bind(s.Webhooks.Retry))
	serve(a, ops.WebhookLog.Bind(s.Webhooks.Deliveries))
}

func (a *api) serveBilling() {
	s := a.Services
	serve(a, ops.BillingTerms.Bind(s.Billing.Terms))
	serve(a, ops.BillingEnable.Bind(s.Billing.Enable))
	serve(a, ops.BillingDisable.Bind(s.Billing.Disable))
	serve(a, ops.BillingAllPayments.Bind(s.Billing.Payments))
	serve(a, ops.BillingConfirm.Bind(s.Billing.Confirm))
	serve(a, ops.BillingDecline.Bind(s.Billing.Decline))
	serve(a, ops.BillingShow.Bind(s.Billing.Show))
	serve(a, ops.BillingRequest.Bind(s.Billing.Request))
	serve(a, ops.BillingPayments.Bind(s.Billing.Payments))
}

func (a *api) serveEvaluator() {
	s := a.Services
	serve(a, ops.JourneyNew.Bind(s.Plans.NewJourney))
	serve(a, ops.JourneyCheck.Bind(s.Evaluator.CheckJourney))
	serve(a, ops.JourneySave.Bind(s.Evaluator.SaveJourney))
	serve(a, ops.JourneyList.Bind(s.Evaluator.Journeys))
	serve(a, ops.JourneyShow.Bind(s.Evaluator.ShowJourney))
	serve(a, ops.JourneyDisable.Bind(s.Evaluator.DisableJourney))
	serve(a, ops.JourneyEnable.Bind(s.Evaluator.EnableJourney))
	serve(a, ops.JourneyWaive.Bind(s.Evaluator.Waive))
	serve(a, ops.JourneyStart.Bind(s.Evaluator.Start))
	serve(a, ops.EvaluatorRuns.Bind(s.Evaluator.Runs))
	serve(a, ops.EvaluatorShow.Bind(s.Evaluator.ShowRun))
	serve(a, ops.EvaluatorTouch.Bind(s.Evaluator.Touch))
	serve(a, ops.EvaluatorChecks.Bind(s.Evaluator.RecordChecks))
	serve(a, ops.EvaluatorRecord.Bind(s.Evaluator.Record))
	serve(a, ops.EvaluatorFinish.Bind(s.Evaluator.Finish))
	serve(a, ops.EvaluatorCancel.Bind(s.Evaluator.Cancel))
	serve(a, ops.EvaluatorApprove.Bind(s.Evaluator.Approve))
	serve(a, ops.EvaluatorReject.Bind(s.Evaluator.Reject))
	serve(a, ops.EvaluatorOpenTasks.Bind(s.Evaluator.OpenTasks))
	serve(a, ops.EvaluatorAttach.Bind(s.Evaluator.Attach))
	serve(a, ops.EvaluatorEvidence.Bind(s.Evaluator.Evidence))
	serve(a, ops.EvaluatorGate.Bind(s.Evaluator.Pass))
	serve(a, ops.EvaluatorLastGate.Bind(s.Evaluator.LastGate))
	serve(a, ops.EvaluatorReport.Bind(s.Evaluator.Report))
}

func (a *api) serveKnowledge() {
	s := a.Services
	serve(a, ops.MemoryAdd.Bind(s.Memories.Add))
	serve(a, ops.MemoryList.Bind(s.Memories.List))
	serve(a, ops.MemoryQuery.Bind(s.Memories.Query))
	serve(a, ops.MemoryEmbed.Bind(s.Memories.Embed))
	serve(a, ops.MemoryForget.Bind(s.Memories.Forget))
	serve(a, ops.KnowledgeOrigin.Bind(s.Knowledge.Origin))
	serve(a, ops.KnowledgeFind.Bind(s.Knowledge.Find))
	serve(a, ops.KnowledgeSearch.Bind(s.Knowledge.Search))
	serve(a, ops.KnowledgeEverywhere.Bind(s.Knowledge.SearchEverywhere))
}

func (a *api) servePipelines() {
	s := a.Services
	serve(a, ops.PipelineStart.Bind(s.Pipelines.Start))
	serve(a, ops.PipelineRuns.Bind(s.Pipelines.List))
	serve(a, ops.PipelineShow.Bind(s.Pipelines.Show))
	serve(a, ops.PipelineReport.Bind(s.Pipelines.Report))
	serve(a, ops.PipelineFinish.Bind(s.Pipelines.Finish))
	serve(a, ops.PipelineResume.Bind(s.Pipelines.Resume))
	serve(a, ops.PipelineCancel.Bind(s.Pipelines.Cancel))
	serve(a, ops.PipelineApprove.Bind(s.Pipelines.Approve))
	serve(a, ops.PipelineReject.Bind(s.Pipelines.Reject))
	serve(a, ops.PipelineApply.Bind(s.Pipelines.MarkApplied))
	serve(a, ops.PipelineRollback.Bind(s.Pipelines.MarkRolledBack))
}
