//! Recognises shell prompts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while1};
use nom::character::complete::{char, one_of, space0, space1};
use nom::combinator::{eof, opt, recognize, verify};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::host_names::is_host_character;

/// Programs whose name makes a line a command even behind a doubtful prompt, or behind none.
const PROGRAMS: &str = "apptainer apt cat df dkms dmesg dnf docker dpkg echo elbencho enroot env ethtool \
    export findmnt fio gds_stats gdscheck gdscheck.py gdsio gdsio_verify grep ibdev2netdev ibstat \
    ibstatus ibv_devices ibv_devinfo insmod ior ip journalctl kubectl lctl lfs lnetctl ls lsblk lsmod \
    lspci mdtest mlnx_qos mmdiag mmlsconfig modinfo modprobe mount nfsstat nvidia-smi nvme oc ofed_info \
    pdsh printenv rdma rmmod rpm singularity srun sudo uname weka";

#[derive(Debug, Default, PartialEq)]
pub struct Prompt<'a> {
    pub user: Option<&'a str>,
    pub host: Option<&'a str>,
    pub directory: Option<&'a str>,
    /// The prompt of a shell that names no host, such as `sh-5.1$` or `Apptainer>`.
    pub shell: Option<&'a str>,
    pub command: &'a str,
    /// False where the line could also be a comment or an instruction.
    pub certain: bool,
}

pub fn parse(line: &str) -> Option<Prompt<'_>> {
    let line = line.trim();
    // A virtual environment puts its name in front.
    let venv = delimited(char('('), name, (char(')'), space1));
    let mut prompt = preceded(opt(venv), alt((bracketed, user_at_host, named_shell, host_alone, sigil)));
    // Every line is asked several times over, and few have any sign that a prompt ends in.
    let has_sign =
        line.bytes().fold(false, |seen, byte| seen | matches!(byte, b'$' | b'#' | b'@' | b'>' | 0xe2));
    match has_sign.then(|| prompt.parse(line)) {
        Some(Ok((command, prompt))) => Some(Prompt { command: command.trim(), certain: true, ..prompt }),
        _ => doubtful(line).or_else(|| bare_fan_out(line)),
    }
}

fn name(text: &str) -> IResult<&str, &str> {
    take_while1(is_host_character)(text)
}

fn end(text: &str) -> IResult<&str, &str> {
    alt((space1, eof)).parse(text)
}

fn at<'a>(host: &'a str, directory: &'a str) -> Prompt<'a> {
    let directory = Some(directory).filter(|directory| directory.starts_with('/'));
    Prompt { host: Some(host), directory, ..Prompt::default() }
}

/// `[root@gpu-07 ~]#`. Red Hat shows only the directory's last part, so it is dropped.
fn bracketed(text: &str) -> IResult<&str, Prompt<'_>> {
    let inside = (take_till1(|c| "@] ".contains(c)), char('@'), name, one_of(" :]"));
    let (rest, (user, _, host, after)) = preceded(char('['), inside).parse(text)?;
    let (rest, _) =
        if after == ']' { (rest, "") } else { terminated(take_till(|c| c == ']'), char(']')).parse(rest)? };
    let (rest, _) = alt((recognize((space0, one_of("$#%>"))), end)).parse(rest)?;
    Ok((rest, Prompt { user: Some(user), ..at(host, "") }))
}

/// `root@gpu-07:/data#` and zsh's `root@gpu-07 ~ %`.
fn user_at_host(text: &str) -> IResult<&str, Prompt<'_>> {
    let user = alt((tag("I have no name!"), name));
    let directory = opt(preceded(one_of(": "), take_till(|c| "$#%> ".contains(c))));
    let (rest, (user, _, host, directory, _, _)) =
        (user, char('@'), name, directory, space0, one_of("$#%>")).parse(text)?;
    let user = Some(user).filter(|user| !user.contains(' '));
    Ok((rest, Prompt { user, ..at(host, directory.unwrap_or("")) }))
}

/// `sh-5.1$`, `Apptainer>` and BusyBox's `/ #`.
fn named_shell(text: &str) -> IResult<&str, Prompt<'_>> {
    let is_shell = |word: &str| word.starts_with("sh-") || word.starts_with("bash-");
    let (rest, shell) = terminated(
        alt((
            terminated(verify(name, is_shell), one_of("$#")),
            terminated(alt((tag("Apptainer"), tag("Singularity"))), char('>')),
            terminated(alt((tag("/"), tag("~"))), (char(' '), one_of("$#"))),
        )),
        end,
    )
    .parse(text)?;
    Ok((rest, Prompt { shell: Some(shell), ..Prompt::default() }))
}

/// SUSE's `gpu-07:~ #`, and the `array-1#` of storage arrays and switches.
fn host_alone(text: &str) -> IResult<&str, Prompt<'_>> {
    let directory = verify(take_till1(|c| " $#".contains(c)), |path: &str| path.starts_with(['~', '/']));
    let suse = (name, delimited(char(':'), directory, (space0, one_of("$#"))));
    let is_host = |word: &str| word.starts_with(char::is_alphabetic) && word.len() > 2;
    let plain = terminated(verify(name, is_host), one_of("#$")).map(|host| (host, ""));
    let (rest, (host, directory)) = terminated(alt((suse, plain)), end).parse(text)?;
    Ok((rest, at(host, directory)))
}

fn sigil(text: &str) -> IResult<&str, Prompt<'_>> {
    let arrow = recognize((char('➜'), space1, take_till(|c| c == ' ')));
    let (rest, _) = terminated(alt((tag("$"), tag("❯"), arrow)), end).parse(text)?;
    Ok((rest, Prompt::default()))
}

/// Whether a line that starts with this word could be a command that was pasted without its prompt.
pub fn may_start_command(word: &str) -> bool {
    static KNOWN: LazyLock<BTreeSet<&str>> = LazyLock::new(|| PROGRAMS.split(' ').collect());
    word.starts_with("./")
        || word.starts_with("CUFILE_")
        || word.rsplit('/').next().is_some_and(|name| KNOWN.contains(name))
}

/// A root prompt, a shell trace, or a command pasted without its prompt.
fn doubtful(line: &str) -> Option<Prompt<'_>> {
    let command = line.strip_prefix(['#', '+', '%', '$']).map_or(line, str::trim_start);
    if !command.starts_with(|c: char| c.is_ascii_lowercase() || "./C".contains(c)) {
        return None;
    }
    let mut words = command.split_whitespace().skip_while(|word| word.starts_with("CUFILE_"));
    let first = words.next()?;
    let program = first.rsplit('/').next()?;
    let second = words.next();
    // "mount option not found" and "nvme module is loaded" also start with a program's name.
    let has_arguments = command.contains(" | ")
        || second.is_none_or(|word| word.starts_with(['-', '/', '.']) && word != "-")
        || ["sudo", "modinfo", "oc", "kubectl", "docker", "export", "echo"].contains(&program)
        || command.len() < line.len() && command.split(' ').count() <= 4;
    let is_listing =
        second.is_none() && command.len() == line.len() && !first.contains("gds") && first != "lsmod";
    let is_known = || first.starts_with("./") || PROGRAMS.split(' ').any(|known| known == program);
    (has_arguments && !is_listing && !first.contains(':') && is_known())
        .then(|| Prompt { command, ..Prompt::default() })
}

/// A loop over hosts or a tool that reaches many, pasted without its prompt.
fn bare_fan_out(line: &str) -> Option<Prompt<'_>> {
    let command = line.strip_prefix("# ").unwrap_or(line);
    is_fan_out(command).then(|| Prompt { command, ..Prompt::default() })
}

/// Whether a command is a loop over hosts, or a tool that reaches many.
pub fn is_fan_out(command: &str) -> bool {
    let is_loop = command.starts_with("for ") && command.contains("; do ") && command.contains("ssh ");
    let is_tool = ["clush -", "pssh -", "parallel-ssh -"].iter().any(|start| command.starts_with(start))
        || command.starts_with("ansible ") && command.contains(" -a ");
    is_loop || is_tool
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn reads_the_host_and_the_command() {
        for (line, host) in [
            ("[root@gpu-07 ~]# lsmod", Some("gpu-07")),
            ("[ops@gpu-07 ~] lsmod", Some("gpu-07")),
            ("(base) ops@gpu-07:/data$ lsmod", Some("gpu-07")),
            ("gpu-07:~ # lsmod", Some("gpu-07")),
            ("sh-5.1$ lsmod", None),
            ("# lsmod", None),
            ("❯ lsmod", None),
        ] {
            let prompt = parse(line).unwrap_or_else(|| panic!("{line}"));
            assert_eq!((prompt.host, prompt.command), (host, "lsmod"), "{line}");
        }
    }

    #[test]
    fn output_is_no_prompt() {
        for line in [
            "mount option not found in mount table data device: /dev/nvme0n1",
            "nvme module is loaded",
            "# <file system> <mount point> <type>",
            "192.0.2.2@o2ib:/aifs on /lustre type lustre (rw)",
            "/usr/local/cuda/gds/tools/gdscheck: error while loading shared libraries",
            "nvme                   61440  2",
        ] {
            assert_eq!(parse(line), None, "{line}");
        }
    }
}
