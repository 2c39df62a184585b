//! The keys whose signatures make a decision the user's.

use dashmap::DashMap;
use sha2::{Digest, Sha256};
use ssh_key::public::KeyData;
use ssh_key::{Algorithm, Certificate, PublicKey, SshSig};

/// Keeps a signature that was made for anything else, such as a commit, from passing as an approval.
pub const NAMESPACE: &str = "agent-notes";

#[derive(Default)]
pub struct Approvers {
    keys: Vec<PublicKey>,
    /// Each signature is verified once, so that typing does not pay for it.
    verified: DashMap<[u8; 32], bool>,
}

impl Approvers {
    pub fn new(keys: Vec<PublicKey>) -> Approvers {
        Approvers { keys, verified: DashMap::new() }
    }

    pub fn keys(&self) -> &[PublicKey] {
        &self.keys
    }

    /// A key is the same whatever its comment or certificate.
    pub fn has(&self, key: &PublicKey) -> bool {
        self.keys.iter().any(|own| certified(own.key_data()) == certified(key.key_data()))
    }

    /// `signature` is what `ssh-keygen -Y sign` prints between its first and last line, joined.
    pub fn have_signed(&self, message: &str, signature: &str) -> bool {
        let pair = hash_of_pair(message, signature);
        if let Some(is_valid) = self.verified.get(&pair) {
            return *is_valid;
        }
        let is_by = |signature: &SshSig| {
            let key = PublicKey::from(signature.public_key().clone());
            self.has(&key)
                && shows_presence(signature)
                && key.verify(NAMESPACE, message.as_bytes(), signature).is_ok()
        };
        let is_valid = parse_signature(signature).as_ref().is_some_and(is_by);
        self.verified.insert(pair, is_valid);
        is_valid
    }

    /// For trying a write before the user is asked for their key. Only this reading of the config believes it.
    pub fn presume_signed(&self, message: &str, signature: &str) {
        self.verified.insert(hash_of_pair(message, signature), true);
    }
}

fn hash_of_pair(message: &str, signature: &str) -> [u8; 32] {
    Sha256::new().chain_update(Sha256::digest(message)).chain_update(signature).finalize().into()
}

/// A certificate stands for the key that it certifies. Who issued it does not matter: the list names each key.
fn certified(key: &KeyData) -> &KeyData {
    key.certificate().map_or(key, Certificate::public_key)
}

/// A hardware key can be made to sign untouched, and `ssh-keygen -Y verify` accepts that.
pub fn shows_presence(signature: &SshSig) -> bool {
    const USER_PRESENT: u8 = 0x01;
    let is_of_hardware =
        matches!(signature.algorithm(), Algorithm::SkEd25519 | Algorithm::SkEcdsaSha2NistP256);
    // The flags stand before a counter of four bytes, and are signed too.
    !is_of_hardware
        || signature.signature_bytes().iter().nth_back(4).is_some_and(|flags| flags & USER_PRESENT != 0)
}

/// With the key itself in place of its certificate.
pub fn parse_signature(signature: &str) -> Option<SshSig> {
    const LINE: usize = 70;
    let lines: Vec<_> = signature.as_bytes().chunks(LINE).collect();
    let body = lines.join(&b'\n');
    let armoured =
        [b"-----BEGIN SSH SIGNATURE-----\n", &body[..], b"\n-----END SSH SIGNATURE-----\n"].concat();
    let parsed = SshSig::from_pem(armoured).ok()?;
    let key = certified(parsed.public_key()).clone();
    SshSig::new(key, parsed.namespace(), parsed.hash_alg(), parsed.signature().clone()).ok()
}

#[cfg(test)]
mod tests {
    use ssh_key::private::Ed25519Keypair;
    use ssh_key::public::SkEd25519;
    use ssh_key::{HashAlg, LineEnding, Signature, SigningKey};

    use super::*;

    /// Signs as a hardware key does, with these flags.
    fn counts(flags: u8) -> bool {
        let pair = Ed25519Keypair::from_seed(&[7; 32]);
        let key = KeyData::SkEd25519(SkEd25519::new(pair.public, "ssh:"));
        let data = SshSig::signed_data(NAMESPACE, HashAlg::Sha512, b"approved").unwrap();
        let trailer = [flags, 0, 0, 0, 9];
        let signed = [&Sha256::digest("ssh:")[..], &trailer, &Sha256::digest(data)].concat();
        let bytes = [sign(&ssh_key::PrivateKey::from(pair), &signed).as_bytes(), &trailer].concat();
        let signature = Signature::new(Algorithm::SkEd25519, bytes).unwrap();
        let signature = SshSig::new(key.clone(), NAMESPACE, HashAlg::Sha512, signature).unwrap();
        let key = PublicKey::from(key);
        assert!(key.verify(NAMESPACE, b"approved", &signature).is_ok());
        let armoured = signature.to_pem(LineEnding::LF).unwrap();
        let joined: String = armoured.lines().filter(|line| !line.starts_with('-')).collect();
        Approvers::new(vec![key]).have_signed("approved", &joined)
    }

    fn sign(key: &impl SigningKey, data: &[u8]) -> Signature {
        key.sign(data)
    }

    #[test]
    fn a_hardware_key_counts_only_when_it_was_touched() {
        assert_eq!([0, 1, 4, 5].map(counts), [false, true, false, true]);
    }
}
