mod artifacts;
mod bundle;
mod engine;
mod rules;
mod sections;
mod site;
mod source;
