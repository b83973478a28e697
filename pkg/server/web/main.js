import { App } from './elements/app.js';
import { restoreLayout } from './layout.js';
import { start } from './session.js';

restoreLayout();
start();
document.body.append(new App());
