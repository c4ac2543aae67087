#[derive(Clone, Copy)]
pub struct Terminal {
    pub width: usize,
    pub colour: bool,
}
pub fn render(_: &crate::model::Report, _: Terminal) -> String {
    String::new()
}
