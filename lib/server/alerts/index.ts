export { listAlertChannels } from './channel-view';
export { listAlerts } from './list-alerts';
export {
  createAlertChannel,
  deleteAlertChannel,
  testAlertChannel,
  updateAlertChannel,
} from './manage-channels';
