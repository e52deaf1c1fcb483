//! HTTPS in front of a stand-in, under a certificate that nobody knows.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// Returns the front's URL, and its certificate as PEM.
#[allow(deprecated, reason = "ring is the only provider in this build")]
pub fn front(plain_url: &str) -> (String, String) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    let config = Arc::new(
        ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.der().clone()], key)
            .unwrap(),
    );
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, behind) = (
        format!("https://{}", listener.local_addr().unwrap()),
        plain_url.replace("http://", ""),
    );
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let (connection, server) = (
                ServerConnection::new(Arc::clone(&config)).unwrap(),
                TcpStream::connect(&behind).unwrap(),
            );
            std::thread::spawn(move || relay(StreamOwned::new(connection, client), server));
        }
    });
    (url, made.cert.pem())
}

fn relay(mut client: StreamOwned<ServerConnection, TcpStream>, mut server: TcpStream) {
    [&client.sock, &server].iter().for_each(|socket| {
        socket
            .set_read_timeout(Some(Duration::from_millis(5)))
            .unwrap()
    });
    while pass_on(&mut client, &mut server) && pass_on(&mut server, &mut client) {}
}

/// False once either side has closed.
fn pass_on(from: &mut impl Read, to: &mut impl Write) -> bool {
    let mut buffer = [0; 16 << 10];
    match from.read(&mut buffer) {
        Ok(count) => count > 0 && to.write_all(&buffer[..count]).is_ok(),
        Err(error) => {
            matches!(
                error.kind(),
                std::io::ErrorKind::WouldBlock | std::io::ErrorKind::TimedOut
            )
        }
    }
}
