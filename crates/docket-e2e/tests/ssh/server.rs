//! An OpenSSH server on a loopback port, with throwaway keys and none of the system's or the user's configuration.

use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use docket_e2e::Sandbox;

const SSHD: &str = "/usr/sbin/sshd";

pub struct Server {
    process: Child,
    /// Lines for a Makefile, which make this server its scratch host.
    pub settings: String,
}

impl Server {
    /// Sessions get this `PATH`, a home of their own in `../host/home`, and `../host/it's $tmp` as `TMPDIR`.
    pub fn start(sandbox: &Sandbox, search_path: &str) -> Self {
        assert!(fs::exists(SSHD).unwrap(), "{SSHD} is missing; install openssh-server");
        let made = sandbox.sh(r#"mkdir -p ../host/home "../host/it's \$tmp"; cd ../host
            for key in server client; do ssh-keygen -q -t ed25519 -N '' -f $key; done
            echo "scratch $(cat server.pub)" > known_hosts
            # As root, sshd needs the empty folder that its service would have made.
            [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
            pwd; id -un"#);
        let made = made.exits(0).stdout;
        let (folder, user) = made.trim().split_once('\n').unwrap();
        sandbox.write(
            "../host/sshd_config",
            format!(
                "ListenAddress 127.0.0.1\nHostKey {folder}/server\nPidFile none\n\
                 AuthorizedKeysFile {folder}/client.pub\nAuthenticationMethods publickey\nAllowUsers {user}\n\
                 StrictModes no\nPermitUserRC no\nDisableForwarding yes\n\
                 SetEnv HOME={folder}/home \"TMPDIR={folder}/it's $tmp\" PATH={search_path}\n"
            ),
        );
        // Another program may take the port between our look and sshd's start.
        let listening = (0..5).find_map(|_| listen(sandbox, folder));
        let (process, port) = listening.unwrap_or_else(|| panic!("{}", sandbox.read("../host/sshd.log")));
        sandbox.write(
            "../host/ssh_config",
            format!(
                "HostName 127.0.0.1\nPort {port}\nHostKeyAlias scratch\nStrictHostKeyChecking yes\n\
                 UserKnownHostsFile {folder}/known_hosts\nGlobalKnownHostsFile none\n\
                 IdentityFile {folder}/client\nIdentitiesOnly yes\nIdentityAgent none\nBatchMode yes\n"
            ),
        );
        Self {
            process,
            settings: format!("SCRATCH = {user}@127.0.0.1\nDOCKET_SSH = ssh -F '{folder}/ssh_config'\n"),
        }
    }
}

fn listen(sandbox: &Sandbox, folder: &str) -> Option<(Child, u16)> {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let log = fs::File::create(sandbox.path("../host/sshd.log")).unwrap();
    let mut command = sandbox.command(SSHD);
    command.args(["-D", "-e", "-f", &format!("{folder}/sshd_config"), "-p", &port.to_string()]);
    let mut process = command.stdout(Stdio::null()).stderr(log).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while process.try_wait().unwrap().is_none() && Instant::now() < deadline {
        if sandbox.read("../host/sshd.log").contains("Server listening") {
            return Some((process, port));
        }
        thread::sleep(Duration::from_millis(20));
    }
    stop(&mut process);
    None
}

fn stop(process: &mut Child) {
    // It may have ended already.
    let _ = process.kill();
    let _ = process.wait();
}

impl Drop for Server {
    fn drop(&mut self) {
        stop(&mut self.process);
    }
}
