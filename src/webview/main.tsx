import { render } from 'preact';
import { GpuSession } from '../gpu/session';
import { App } from './App';
import { connect } from './host';
import './styles/index.css';

render(<App host={connect()} gpu={new GpuSession()} />, document.getElementById('root')!);
