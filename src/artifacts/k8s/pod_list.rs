//! The table that `kubectl get pods` prints, and its word that a pod does not exist.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::Section;
use crate::source::Seen;

/// It shows that a pod still runs, where a newer pod of the same workload would be taken to have replaced it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct PodList {
    /// The names of the pods whose status is `Running`.
    pub running: Vec<Seen<String>>,
    /// The names of the pods that were asked for and do not exist.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<Seen<String>>,
}

/// What stands before the name of a pod that does not exist.
const NOT_FOUND: &str = "Error from server (NotFound): pods \"";

impl Format for PodList {
    const INFO: &'static Info = &Info {
        name: "pod-list",
        title: "The table of `kubectl get pods`",
        markers: &["RESTARTS", NOT_FOUND],
        checked: Checked::SyntheticOnly,
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let (mut list, mut name_column) = (PodList::default(), None);
        for line in section.content() {
            if let Some((name, _)) =
                line.trimmed().strip_prefix(NOT_FOUND).and_then(|rest| rest.split_once('"'))
            {
                list.gone.push(out.seen(line, name.to_owned()));
            }
            let cells: Vec<&str> = line.text.split_whitespace().collect();
            let heading = cells.windows(3).position(|three| three == ["NAME", "READY", "STATUS"]);
            name_column = heading.or(name_column);
            if let Some([name, ready, "Running", ..]) = name_column.and_then(|at| cells.get(at..))
                && ready.contains('/')
            {
                list.running.push(out.seen(line, (*name).to_owned()));
            }
        }
        out.emit(list);
    }
}
