pub fn render(_: &crate::model::Report) -> String {
    String::new()
}
pub fn environment() -> minijinja::Environment<'static> {
    super::base_environment()
}
