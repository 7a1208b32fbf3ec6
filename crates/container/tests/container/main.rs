mod archives;
mod build;
mod damage;
mod holders;
mod limits;
mod names;
mod search;
mod wrapper;
