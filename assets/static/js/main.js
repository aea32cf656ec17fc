import { keepDrafts } from "./drafts.js";
import { enableDragging } from "./drag.js";
import { enableForecasts } from "./forecast.js";
import { enableInbox } from "./inbox.js";
import { enableKeys } from "./keys.js";
import { keepLive } from "./live.js";
import { enableNavigation } from "./navigation.js";
import { enablePalette } from "./palette.js";
import { enableSelection } from "./selection.js";

enableNavigation();
enableDragging();
enableKeys();
enablePalette();
enableSelection();
enableForecasts();
enableInbox();
keepDrafts();
keepLive();
